package bridge_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/device"
)

const tokenPath = "/SEKRET1/mqtt?token=SEKRET%2F2"

func webSocketBroker(t *testing.T, serve http.HandlerFunc) string {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "http", "ws", 1)
}

func TestATokenInTheAddressReachesTheBroker(t *testing.T) {
	url, client := newBroker(t)
	front := webSocketBroker(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != tokenPath {
			t.Errorf("asked for %s", r.RequestURI)
		}
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"mqtt"}})
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		back, err := net.Dial("tcp", strings.TrimPrefix(url, "tcp://"))
		if err != nil {
			return
		}
		defer back.Close()
		stream := websocket.NetConn(r.Context(), socket, websocket.MessageBinary)
		go func() { _, _ = io.Copy(stream, back) }()
		_, _ = io.Copy(back, stream)
	})
	r := rover(t, front+tokenPath, "")
	client.Send(stop, `{"engaged":true}`)
	r.awaitCommands(engaged)
}

func TestNoFailureQuotesATokenInTheAddress(t *testing.T) {
	t.Parallel()
	absent, err := mqtttest.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	answers := func(text string) string {
		return webSocketBroker(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Referer() != "" {
				t.Errorf("a redirection passed on %s", r.Referer())
			}
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = io.WriteString(conn, strings.NewReplacer("URI", r.RequestURI, "TOKEN", r.FormValue("token")).Replace(text))
				_ = conn.Close()
			}
		})
	}
	for address, cause := range map[string]string{
		"ws://" + absent:                                  "refused",
		"tcp://" + absent:                                 "refused",
		answers(""):                                       "EOF",
		answers("GET URI HTTP/1.1\r\n\r\n"):               "malformed",
		answers("HTTP/1.1 TOKEN\r\n\r\n"):                 "malformed",
		answers("HTTP/1.1 302 \r\nLocation: URI\r\n\r\n"): "redirects",
	} {
		r := startRig(t, "rover", "broker: '"+address+tokenPath+"#SEKRET3'")
		r.awaitHealth(device.Lost, cause)
		r.do(func() {
			if text := r.health.Error; strings.Contains(text, "SEKRET") || !strings.Contains(text, address+"/...") {
				t.Error(text)
			}
		})
	}
}
