package coordinator

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// onePipe is a listener with one connection in memory, so that a test can run on a virtual clock.
type onePipe chan net.Conn

func (p onePipe) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p onePipe) Close() error   { close(p); return nil }
func (p onePipe) Addr() net.Addr { return &net.TCPAddr{} }

func TestADownloadMayBeSlowButMustNotStall(t *testing.T) {
	const size, piece = 512 << 10, 32 << 10
	for pause, wantWhole := range map[time.Duration]bool{downloadStallLimit / 3: true, 2 * downloadStallLimit: false} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			listener := make(onePipe, 1)
			listener <- far
			server := &http.Server{ReadTimeout: readLimit, WriteTimeout: writeLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if err := sendFile(w, r, "a.mcap", io.NewSectionReader(bytes.NewReader(make([]byte, size)), 0, size)); err != nil {
					t.Error(err)
				}
			})}
			go func() { _ = server.Serve(listener) }()
			defer server.Close()
			client := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return near, nil }}}
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/", nil)
			response, err := client.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			var got, n int64
			for ; err == nil; got += n {
				time.Sleep(pause)
				n, err = io.CopyN(io.Discard, response.Body, piece)
			}
			if (got == size) != wantWhole {
				t.Errorf("with pauses of %v, %d of %d bytes came: %v", pause, got, size, err)
			}
		})
	}
}
