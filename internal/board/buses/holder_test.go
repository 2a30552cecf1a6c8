package buses

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAHolderListensOnlyWhereItsOwnSocketsDo(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	file, err := os.Create(filepath.Join(t.TempDir(), "port"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	found := holders(file.Name())
	if len(found) != 1 || !slices.Equal(found[0].Listens(), []netip.AddrPort{netip.MustParseAddrPort(listener.Addr().String())}) {
		t.Errorf("got %v, want this process at %v", found, listener.Addr())
	}
	if other := (Holder{}).Listens(); len(other) > 0 {
		t.Errorf("a process with no sockets listens at %v", other)
	}
}

func FuzzParseListener(f *testing.F) {
	f.Add("0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 4711 1")
	f.Fuzz(func(t *testing.T, line string) {
		if address, inode, ok := parseListener(line); ok && (!address.IsValid() || inode == "") {
			t.Errorf("got %v and %q", address, inode)
		}
	})
}
