package coordinator

import (
	"net"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/network/admission"
)

func TestARequestsWaitInTheKernelCounts(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	listener, err := admission.Listen("127.0.0.1:0")
	must(err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	must(err)
	defer client.Close()
	_, err = client.Write([]byte("POST"))
	must(err)
	const wait = 100 * time.Millisecond
	time.Sleep(wait) // as a frozen robot would
	conn, err := listener.Accept()
	must(err)
	defer conn.Close()
	if age := sinceLastByte(conn.(*admission.Conn)); age < wait/2 {
		t.Errorf("it waited %v, and counts as %v old", wait, age)
	}
}
