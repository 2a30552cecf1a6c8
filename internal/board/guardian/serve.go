package guardian

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/hints"
)

// logPatience is how long the guardian's exit waits for a stalled standard error.
const logPatience = 500 * time.Millisecond

// Stopper makes the function that stops one controller, from the settings that Spawn was given.
type Stopper func(settings []byte) (stop func(controller string) error, err error)

var servesInMain atomic.Bool

// ServesInMain reports whether this program has passed Serve(InMain). If it has
// not, starting it again would run a second robot and not a guardian.
func ServesInMain() bool { return servesInMain.Load() }

// Serve returns at once, unless this process was started as a guardian for
// this entry. Then it is the guardian, and exits when its job is done.
func Serve(entry Entry, stopper Stopper) {
	if entry == InMain {
		servesInMain.Store(true)
	}
	if os.Getenv(variable) != string(entry) {
		return
	}
	// A service manager sends these to every process at once, when the guardian is needed most.
	signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGTSTP, syscall.SIGPIPE)
	_ = os.WriteFile("/proc/self/comm", []byte(processName), 0) // ps would otherwise call it exe

	hints.SetProgram(os.Getenv(variable + "_OF"))
	log, lines := slog.New(slog.NewTextHandler(hints.Writer{To: os.Stderr}, nil)), new(sync.WaitGroup)
	say := func(message string, details ...any) { lines.Go(func() { log.Error(message, details...) }) }
	status := 0
	if w, err := takeOrders(newSocket(socketFD), stopper); err != nil {
		say("the guardian cannot start", "error", err)
		status = 1
	} else {
		w.say = say
		w.act(w.watch())
	}
	time.AfterFunc(logPatience, func() { os.Exit(status) })
	lines.Wait()
	os.Exit(status)
}

func takeOrders(s *socket, stopper Stopper) (*watcher, error) {
	message, err := s.receive(0) // they were sent before this process started
	if err != nil {
		return nil, fmt.Errorf("%w: %s is for cognet's own use, so unset it", err, variable)
	}
	o, err := decodeOrders(message)
	if err != nil {
		return nil, err
	}
	stop, err := stopper(o.Settings)
	if err != nil {
		return nil, err
	}
	return &watcher{Job: Job{o.Controllers, stop}, clock: clock.NewReal(), conn: s, cognet: parent(o.PID)}, nil
}

func decodeOrders(message []byte) (o orders, err error) {
	if err := json.Unmarshal(message, &o); err != nil {
		return o, fmt.Errorf("its orders cannot be read: %w", err)
	}
	if o.PID <= 0 || len(o.Controllers) == 0 {
		return o, errors.New("its orders name no process or no controller")
	}
	return o, nil
}
