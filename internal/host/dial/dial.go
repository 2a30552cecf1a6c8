// Package dial opens TCP connections by any name that the system knows.
//
// A static Go program looks names up only in /etc/hosts and in DNS. Other
// programs also ask the C library's plugins, and one of those finds the names
// that end in .local, by multicast DNS. The program getent asks them for us.
package dial

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// maxAddresses is how many of one name's addresses are tried.
const maxAddresses = 8

// Context connects as net.Dialer's DialContext does.
func Context(ctx context.Context, network, address string) (net.Conn, error) {
	return dialer{connect: new(net.Dialer).DialContext, askSystem: getent}.dial(ctx, network, address)
}

// Transport returns HTTP's default transport, connecting through Context.
func Transport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = Context
	return transport
}

type dialer struct {
	connect   func(ctx context.Context, network, address string) (net.Conn, error)
	askSystem func(ctx context.Context, host string) []netip.Addr
}

func (d dialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	// The system goes first for .local, since a DNS server may be slow to deny such a name, or claim it.
	multicast := strings.HasSuffix(strings.ToLower(strings.TrimSuffix(host, ".")), ".local")
	if multicast {
		if found := d.askSystem(ctx, host); len(found) > 0 {
			return d.firstOf(ctx, network, found, port)
		}
	}
	conn, err := d.connect(ctx, network, address)
	if _, unknown := errors.AsType[*net.DNSError](err); !unknown {
		return conn, err
	}
	if multicast {
		return nil, &net.OpError{Op: "dial", Net: network, Err: fmt.Errorf(
			"%s was not found: check that it is on this network, and that this machine has avahi-daemon and libnss-mdns, or give its IP address", host)}
	}
	if found := d.askSystem(ctx, host); len(found) > 0 {
		return d.firstOf(ctx, network, found, port)
	}
	return nil, err
}

// firstOf tries the addresses in turn, each for its share of the time that is left.
func (d dialer) firstOf(ctx context.Context, network string, addresses []netip.Addr, port string) (net.Conn, error) {
	var first error
	for i, address := range addresses {
		try, cancel := ctx, func() {}
		if deadline, ok := ctx.Deadline(); ok {
			try, cancel = context.WithTimeout(ctx, time.Until(deadline)/time.Duration(len(addresses)-i))
		}
		conn, err := d.connect(try, network, net.JoinHostPort(address.String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// getent returns nothing if the name is unknown, or if the system has no such program.
func getent(ctx context.Context, host string) []netip.Addr {
	printed, _ := exec.CommandContext(ctx, "getent", "ahosts", "--", host).Output()
	return addressesIn(string(printed))
}

// addressesIn takes the address that starts each line, once.
func addressesIn(printed string) (found []netip.Addr) {
	for line := range strings.Lines(printed) {
		text, _, _ := strings.Cut(line, " ")
		if address, err := netip.ParseAddr(text); err == nil && len(found) < maxAddresses && !slices.Contains(found, address) {
			found = append(found, address)
		}
	}
	return found
}
