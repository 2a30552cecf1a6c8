//go:build integration

package manual

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

// terminal holds a robot, or its emulators, until Ctrl-C.
type terminal struct {
	command *exec.Cmd
	exited  chan struct{}
	banner  mqtttest.Output
	topic   string // the robot's, or empty for emulators
	api     string
	checks  int
}

var (
	robotBanner    = regexp.MustCompile(`(?s)(\S+) is running;.*(http://127\.0\.0\.1:\d+)/`)
	emulatorBanner = regexp.MustCompile(`(?s)emulating .*truth:`)
)

func openTerminal(command *exec.Cmd) (*terminal, error) {
	open := &terminal{command: command, exited: make(chan struct{})}
	command.Stdout = io.MultiWriter(command.Stdout, &open.banner)
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait() // close reads the status
		close(open.exited)
	}()
	return open, nil
}

// ready returns once a reader would see that the program has started.
func (t *terminal) ready(test *testing.T, watcher *mqtttest.Client) error {
	mqtttest.Until(test, fmt.Sprint(t.command.Args, " to start"), func() bool {
		if found := robotBanner.FindStringSubmatch(t.banner.String()); found != nil {
			t.topic, t.api = "cognet/"+found[1], found[2]
		}
		return t.topic != "" || emulatorBanner.MatchString(t.banner.String()) || t.ended()
	})
	if t.ended() {
		return errors.New("it ended at once")
	}
	if t.topic != "" {
		watcher.Await(t.topic+"/status", "online")
		watcher.Await(t.topic+"/self/safety/status", `"stopped":false`)
	}
	return nil
}

func (t *terminal) ended() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}

// check fails if the robot refused a message. A wrong one is sent last, to know when it has answered the rest.
func (t *terminal) check(watcher *mqtttest.Client) error {
	if t.topic == "" {
		return nil
	}
	const marker = "end/of-block"
	t.checks++
	last := fmt.Sprintf("%s-%d/set", marker, t.checks)
	watcher.Send(t.topic+"/self/"+last, "{}")
	watcher.Await(t.topic+"/errors", last)
	for _, refusal := range watcher.Heard(t.topic + "/errors") {
		if !strings.Contains(refusal, marker) {
			return fmt.Errorf("the robot refused a message: %s", refusal)
		}
	}
	return nil
}

func (t *terminal) close() error {
	_ = t.command.Process.Signal(os.Interrupt) // it may have ended already
	if <-t.exited; !t.command.ProcessState.Success() {
		return fmt.Errorf("%v: %v", t.command.Args, t.command.ProcessState)
	}
	return nil
}
