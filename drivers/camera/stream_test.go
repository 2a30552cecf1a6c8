//go:build opencv

package camera

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"slices"
	"strings"
	"testing"
	"time"
)

// listen serves each connection to a new port until the client leaves, and returns the address.
func listen(t *testing.T, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				handle(conn)
				_, _ = io.Copy(io.Discard, conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func sending(data []byte) func(net.Conn) { return func(conn net.Conn) { _, _ = conn.Write(data) } }

// rtspCamera sends each unit of H.264 in a packet of its own, once.
func rtspCamera(login string, h264 []byte) func(net.Conn) {
	const description = "v=0\r\ns=cam\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:v\r\n"
	return func(conn net.Conn) {
		for requests := textproto.NewReader(bufio.NewReader(conn)); ; {
			line, _ := requests.ReadLine()
			header, err := requests.ReadMIMEHeader()
			if err != nil {
				return
			}
			status, rest := "200 OK", "Session: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n\r\n"
			switch {
			case header.Get("Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(login)):
				status, rest = "401 Unauthorized", "WWW-Authenticate: Basic realm=\"cam\"\r\n\r\n"
			case !strings.Contains(line, "/live"):
				status = "404 Not Found"
			case strings.HasPrefix(line, "DESCRIBE"):
				rest = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(description), description)
			}
			fmt.Fprintf(conn, "RTSP/1.0 %s\r\nCSeq: %s\r\n%s", status, header.Get("CSeq"), rest)
			if !strings.HasPrefix(line, "PLAY") {
				continue
			}
			for i, unit := range bytes.Split(h264, []byte{0, 0, 1})[1:] {
				packet := binary.BigEndian.AppendUint16([]byte{0x80, 96}, uint16(i+1))
				packet = append(binary.BigEndian.AppendUint32(packet, uint32(3000*i)), "cam0"...)
				packet = append(packet, bytes.TrimRight(unit, "\x00")...)
				_, _ = conn.Write(append(binary.BigEndian.AppendUint16([]byte("$\x00"), uint16(len(packet))), packet...))
			}
		}
	}
}

func TestLiveStreams(t *testing.T) {
	t.Parallel()
	// Three frames each of red at 64 wide, blue at 96, and red at 32.
	folder := t.TempDir()
	const tuned = "-frames 3 -pix_fmt yuv420p -tune zerolatency -threads 1"
	runFFmpeg(t, "-f lavfi -i color=red:64x48 -f lavfi -i color=blue:96x64 -f lavfi -i color=red:32x32",
		"-map 0", tuned, "-bsf filter_units=remove_types=6", folder+"/0.h264", "-map 1", tuned, folder+"/1.h264", "-map 2", tuned, folder+"/2.h264",
		"-map 0 -frames 60 -c:v libx264 -tune zerolatency", folder+"/0.ts",
		"-map 0", tuned, "-movflags frag_every_frame+empty_moov", folder+"/0.mp4")
	first := contentsOf(t, folder+"/0.h264")
	h264 := slices.Concat(first, contentsOf(t, folder+"/1.h264"), contentsOf(t, folder+"/2.h264"))
	lastFrame := first[bytes.LastIndex(first, []byte{0, 0, 0, 1}):]

	t.Run("follow a change of size either way", func(t *testing.T) {
		for _, address := range []string{"tcp://" + listen(t, sending(h264)), "rtsp://a:b@" + listen(t, rtspCamera("a:b", h264)) + "/live"} {
			source := mustOpen(t, address)
			for i, width := range []int{64, 64, 64, 96, 96, 96, 32} {
				if frame := mustRead(t, source); frame.Width != width || isRed(frame, frame.Width-1, frame.Height-1) == (width == 96) || source.Interval() != 0 {
					t.Errorf("%s: frame %d is %d wide, and starts with %v", address, i, frame.Width, frame.Pixels[:3])
				}
			}
		}
	})
	t.Run("start from their first few bytes, or from the next key frame", func(t *testing.T) {
		for _, data := range [][]byte{first, slices.Concat(lastFrame, lastFrame, first), bytes.Repeat(jpegOf(64), 2), contentsOf(t, folder+"/0.ts")} {
			if frame := mustRead(t, mustOpen(t, "tcp://"+listen(t, sending(data)))); frame.Width != 64 {
				t.Errorf("got %d wide", frame.Width)
			}
		}
	})
	t.Run("of JPEGs may be joined in the middle of one", func(t *testing.T) {
		mustRead(t, mustOpen(t, "tcp://"+listen(t, func(conn net.Conn) {
			for _, err := conn.Write(jpegOf(64)[100:]); err == nil; _, err = conn.Write(jpegOf(64)) {
				time.Sleep(ms)
			}
		})))
	})
	t.Run("in fragments of MP4 are not held back like a recording", func(t *testing.T) {
		source := mustOpen(t, "tcp://"+listen(t, sending(contentsOf(t, folder+"/0.mp4"))))
		if mustRead(t, source); source.Interval() != 0 {
			t.Errorf("it is paced, at %v", source.Interval())
		}
	})
	t.Run("over HTTP need only one request", func(t *testing.T) {
		once := make(chan []byte, 1)
		once <- first
		close(once)
		mustRead(t, mustOpen(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(<-once)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})))
	})
	t.Run("take any password", func(t *testing.T) {
		for _, password := range []string{"Sun#flower", "a/b?c=d&e", "p@ss:w rd+[é]", "100%", "50%25", "12/@"} {
			mustRead(t, mustOpen(t, "rtsp://localhost:"+password+"@"+listen(t, rtspCamera("localhost:"+password, first))+"/live"))
		}
	})
	t.Run("say why they fail", func(t *testing.T) {
		camera := listen(t, rtspCamera("a:b", first))
		for address, want := range map[string]string{
			"rtsp://" + camera + "/live":                               "asks for a login",
			"rtsp://a:hunter2@" + camera + "/live":                     "refuses the login",
			"rtsp://a:b@" + camera + "/hunter2":                        "nothing at that path",
			"rtps://" + camera:                                         "scheme is not known",
			"tcp://" + listen(t, func(conn net.Conn) { conn.Close() }): "closed the connection",
		} {
			if _, err := tryOpen(address); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: got %v", address, err)
			}
		}
	})
	t.Run("that hang hold up no other camera", func(t *testing.T) {
		connected, failed := make(chan net.Conn), make(chan error, 1)
		hung := listen(t, func(conn net.Conn) { connected <- conn })
		go func() {
			_, err := tryOpen("rtsp://" + hung)
			failed <- err
		}()
		conn := <-connected
		widths(t, mustOpen(t, folder+"/0.h264"), 7) // which opens it three times
		if len(failed) > 0 {
			t.Error("the file played only after the hung camera was given up")
		}
		conn.Close()
		<-failed
	})
}
