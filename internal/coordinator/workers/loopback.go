package workers

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
)

// serveLoopback lets workers attach through a port and a token of their own, until the hub is closed.
func (h *Hub) serveLoopback() (url, token string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", "", fmt.Errorf("opening a loopback port for workers: %w", err)
	}
	token = rand.Text()
	server := &http.Server{ReadHeaderTimeout: greetingLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(token)) == 0 {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		h.ServeHTTP(w, r)
	})}
	h.serving.Go(func() { _ = server.Serve(listener) }) // until it is closed
	context.AfterFunc(h.closed, func() { _ = server.Close() })
	return "ws://" + listener.Addr().String(), token, nil
}
