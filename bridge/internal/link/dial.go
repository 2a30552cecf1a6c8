package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/internal/host/dial"
)

func connect(ctx context.Context, o Options) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	if o.Broker.Scheme == "ws" || o.Broker.Scheme == "wss" {
		client := &http.Client{Transport: &http.Transport{DialContext: dial.Context, TLSClientConfig: o.TLS, DisableKeepAlives: true}, CheckRedirect: checkRedirect}
		//nolint:bodyclose // Dial owns the response's body
		ws, _, err := websocket.Dial(ctx, o.Broker.String(), &websocket.DialOptions{HTTPClient: client, Subprotocols: []string{"mqtt"}})
		if err != nil {
			return nil, err
		}
		return abruptConn{websocket.NetConn(context.Background(), ws, websocket.MessageBinary), ws.CloseNow}, nil
	}
	conn, err := dial.Context(ctx, "tcp", o.Broker.Host)
	if err != nil || o.TLS == nil {
		return conn, err
	}
	config := o.TLS.Clone()
	config.ServerName = cmp.Or(config.ServerName, o.Broker.Hostname())
	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return abruptConn{secure, conn.Close}, nil
}

const maxRedirects = 10

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times: give the broker's own address", maxRedirects)
	}
	next.Header.Del("Referer") // the address may hold a token that is not for the next server
	return nil
}

// abruptConn closes without the closing handshake of TLS or WebSocket, which blocks on a stalled link.
type abruptConn struct {
	net.Conn
	close func() error
}

func (a abruptConn) Close() error { return a.close() }
