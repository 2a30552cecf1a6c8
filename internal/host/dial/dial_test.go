package dial

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// network is a made-up one. Go's resolver knows only dns.example, and the system the names in its table.
type network struct {
	system map[string]string
	asked  []string
}

func (n *network) dial(ctx context.Context, address string) error {
	_, err := dialer{n.connect, n.askSystem}.dial(ctx, "tcp", address)
	return err
}

func (n *network) askSystem(_ context.Context, host string) []netip.Addr {
	n.asked = append(n.asked, "system "+host)
	return addressesIn(n.system[host])
}

func (n *network) connect(ctx context.Context, _, address string) (net.Conn, error) {
	n.asked = append(n.asked, address)
	switch address {
	case "192.0.2.1:1883", "dns.example:1883", "broker.cluster.local:1883":
		return nil, ctx.Err()
	case "192.0.2.2:1883":
		return nil, errors.New("refused")
	case "[2001:db8::1]:1883":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Err: "no such host", IsNotFound: true}}
}

func TestWhoIsAskedForAName(t *testing.T) {
	const one = "192.0.2.1       STREAM pi.local\n192.0.2.1       DGRAM  \n192.0.2.1       RAW    \n"
	system := map[string]string{
		"pi.local": one, "Pi.LOCAL.": one, "container": one,
		"three.local": "2001:db8::1     STREAM three.local\n192.0.2.2       STREAM \n" + one,
		"shut.local":  "192.0.2.2       STREAM shut.local\n",
	}
	for _, c := range []struct{ host, asked, problem string }{
		{"pi.local", "system pi.local, 192.0.2.1:1883", ""},
		{"Pi.LOCAL.", "system Pi.LOCAL., 192.0.2.1:1883", ""},
		{"three.local", "system three.local, [2001:db8::1]:1883, 192.0.2.2:1883, 192.0.2.1:1883", ""},
		{"shut.local", "system shut.local, 192.0.2.2:1883", "refused"},
		{"broker.cluster.local", "system broker.cluster.local, broker.cluster.local:1883", ""},
		{"gone.local", "system gone.local, gone.local:1883", "gone.local was not found: check that it is on this network, and that this machine has avahi-daemon"},
		{"dns.example", "dns.example:1883", ""},
		{"192.0.2.2", "192.0.2.2:1883", "refused"},
		{"container", "container:1883, system container, 192.0.2.1:1883", ""},
		{"gone.example", "gone.example:1883, system gone.example", "no such host"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
			defer cancel()
			n := &network{system: system}
			err := n.dial(ctx, c.host+":1883")
			if asked := strings.Join(n.asked, ", "); asked != c.asked {
				t.Errorf("%s: asked %s; want %s", c.host, asked, c.asked)
			}
			if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%s: got %v; want %q", c.host, err, c.problem)
			}
		})
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add("192.0.2.1       STREAM pi.local\n192.0.2.1       DGRAM  \nfe80::1%2 STREAM\n")
	f.Fuzz(func(t *testing.T, printed string) {
		found := addressesIn(printed)
		for i, address := range found {
			if !address.IsValid() || i >= maxAddresses || slices.Contains(found[:i], address) {
				t.Fatalf("got %v", found)
			}
		}
	})
}
