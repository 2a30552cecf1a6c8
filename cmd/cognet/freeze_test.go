//go:build integration

package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func TestAReleaseThatWaitedOutAFreezeIsRefused(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	b, dir := startBroker(t), t.TempDir()
	robot := b.run("--sim", "--set", "cameras=null", "--set", "state_dir="+dir, "--set", "api={listen: '127.0.0.1:0', token: secret}")
	b.publish("self/safety/stop/set", "ON")
	b.await("self/safety/status", `"latched":true`)

	must(robot.Process.Signal(syscall.SIGSTOP))
	mqtttest.Until(t, "the freeze", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", robot.Process.Pid))
		return strings.Contains(string(stat), ") T ")
	})
	b.publish("self/safety/stop/set", `{"engaged":false}`, "-q", "1")
	conn, err := net.Dial("tcp", strings.TrimPrefix(coordinator.ListRunning(dir)[0].URL, "http://"))
	must(err)
	defer conn.Close()
	const body = `{"mutations":[{"entity_id":"self","set_components":{"safety/stop":{"engaged":false}}}]}`
	_, err = fmt.Fprintf(conn, "POST /api/v1/ecs/rover/coordinator/mutations?token=secret HTTP/1.0\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	must(err)
	time.Sleep(250 * time.Millisecond) // this is the freeze under test: longer than a gap between ticks may be
	must(robot.Process.Signal(syscall.SIGCONT))

	if reply, _ := io.ReadAll(conn); !strings.Contains(string(reply), "frozen") {
		t.Errorf("over HTTP: %s", reply)
	}
	b.await("errors", "frozen")
	b.await("self/safety/status", `"latched":true`)
	mqtttest.Until(t, "a new release to work", func() bool {
		b.publish("self/safety/stop/set", `{"engaged":false}`)
		return strings.Contains(b.last("self/safety/status"), `"stopped":false`)
	})
}
