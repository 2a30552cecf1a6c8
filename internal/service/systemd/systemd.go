// Package systemd tells systemd that a robot is ready, and feeds its watchdog for
// as long as ticks complete. Outside a service it does nothing.
package systemd

import (
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/cognet-robot/cognet/engine"
)

// sendTimeout bounds a message to a systemd that has stopped reading.
const sendTimeout = time.Second

// Robot is what a Notifier needs to know of a robot.
type Robot struct {
	Devices []string                 // the keys of the devices that the status line covers
	Working func(device string) bool // called by Ticked, on its goroutine
	Hung    func() string            // the system that the tick is stuck in, or ""; called from another goroutine
	Log     *slog.Logger
}

// Notifier sends the messages. Its zero value is ready for Start, and silent until then.
type Notifier struct {
	robot   Robot
	working []atomic.Bool // for each of robot.Devices
	ticked  atomic.Bool   // since the last message
	failure atomic.Pointer[engine.Failure]
	quit    chan struct{} // nil outside a service
	done    chan struct{}
}

// Start begins to report, if the environment names systemd's socket.
func (n *Notifier) Start(robot Robot) {
	socket := os.Getenv("NOTIFY_SOCKET")
	if socket == "" {
		return
	}
	interval := 250 * time.Millisecond
	if timeout, err := daemon.SdWatchdogEnabled(false); err != nil {
		robot.Log.Warn("systemd's watchdog time cannot be read: check WatchdogSec in the service", "error", err)
	} else if timeout > 0 {
		interval = min(interval, max(timeout/4, time.Millisecond))
	}
	n.robot, n.working = robot, make([]atomic.Bool, len(robot.Devices))
	n.quit, n.done = make(chan struct{}), make(chan struct{})
	go n.report(socket, interval)
}

// Ticked says that a tick has completed. It neither blocks nor allocates.
func (n *Notifier) Ticked() {
	if n.quit == nil {
		return
	}
	for i, key := range n.robot.Devices {
		n.working[i].Store(n.robot.Working(key))
	}
	n.ticked.Store(true)
}

// Failed names a system in the next status line. It may be called from any goroutine.
func (n *Notifier) Failed(f *engine.Failure) { n.failure.Store(f) }

func (n *Notifier) report(socket string, interval time.Duration) {
	defer close(n.done)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var ready, warned bool
	for {
		select {
		case <-n.quit:
			_ = notify(socket, daemon.SdNotifyStopping) // systemd sees the exit in any case
			return
		case <-ticker.C:
		}
		var lines []string
		if n.ticked.Swap(false) {
			lines = []string{daemon.SdNotifyWatchdog, "STATUS=" + n.status()}
			if !ready {
				lines = append(lines, daemon.SdNotifyReady)
			}
		} else if hung := n.robot.Hung(); hung != "" {
			lines = []string{"STATUS=hung in " + hung}
		} else {
			continue
		}
		err := notify(socket, strings.Join(lines, "\n"))
		if err != nil && !warned {
			n.robot.Log.Error("systemd cannot be told that the robot runs, and may restart it", "error", err)
		}
		if err == nil && slices.Contains(lines, daemon.SdNotifyReady) {
			ready = true
		}
		warned = err != nil
	}
}

// status is the line that systemctl shows. scripts/deploy judges a new version by it.
func (n *Notifier) status() string {
	var absent []string
	for i, key := range n.robot.Devices {
		if !n.working[i].Load() {
			absent = append(absent, key)
		}
	}
	status := "running"
	if len(absent) > 0 {
		status += "; not working: " + strings.Join(absent, " ")
	}
	if f := n.failure.Swap(nil); f != nil {
		status += "; failing: " + f.System
	}
	return status
}

// notify is daemon.SdNotify with a deadline.
func notify(socket, message string) error {
	conn, err := net.Dial("unixgram", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	_, err = conn.Write([]byte(message))
	return err
}

// Close tells systemd that the robot is stopping.
func (n *Notifier) Close() {
	if n.quit != nil {
		close(n.quit)
		<-n.done
	}
}
