package guardian

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/host/hints"
)

const (
	// variable is set in a guardian's environment, to its Entry.
	variable = "COGNET_GUARDIAN"
	// processName lacks "cognet", so that killing cognet by name spares its guardian.
	processName = "guardian"
	socketFD    = 3
	// closedFiles is how many descriptors are closed for the guardian. A camera
	// library leaves its own open across an exec, which would keep the camera busy.
	closedFiles = 512
)

// Entry is the place in the program at which a new process becomes the guardian.
type Entry string

// The entries.
const (
	BeforeMain Entry = "before-main" // none of the user's main runs, so it has only the built-in protocols
	InMain     Entry = "in-main"     // in cli.Main, which is given the user's own
)

// orders are all that a guardian process is told. It reads no file.
type orders struct {
	PID         int
	Controllers []string
	Settings    json.RawMessage
}

// child is a guardian process.
type child struct {
	*socket
	process *os.Process
}

// Spawn starts this program again, as a guardian. The settings reach it as
// JSON, and are what it needs to stop the controllers.
func Spawn(entry Entry, controllers []string, settings any) (Guardian, error) {
	message, err := encodeOrders(controllers, settings)
	if err != nil {
		return nil, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("making its socket: %w", err)
	}
	c, theirs := &child{socket: newSocket(pair[0])}, os.NewFile(uintptr(pair[1]), "guardian")
	defer theirs.Close()
	if err = c.write(message); err == nil {
		c.process, err = startProcess(entry, theirs)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(c.fd))
	}
	return c, nil
}

func encodeOrders(controllers []string, settings any) ([]byte, error) {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	message, err := json.Marshal(orders{PID: os.Getpid(), Controllers: controllers, Settings: encoded})
	if len(message) > maxMessage {
		return nil, fmt.Errorf("its controllers' settings are over %d KiB: give it fewer", maxMessage>>10)
	}
	return message, err
}

func startProcess(entry Entry, socket *os.File) (*os.Process, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	files := make([]*os.File, closedFiles) // a nil one is closed
	files[0], files[1], files[2], files[socketFD] = null, null, os.Stderr, socket
	// Only cognet may speak to systemd.
	environment := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "NOTIFY_SOCKET=") || strings.HasPrefix(v, "WATCHDOG_") || strings.HasPrefix(v, variable+"=")
	})
	// This path leads to the running program even if its file has been replaced.
	return os.StartProcess("/proc/self/exe", []string{processName, strconv.Itoa(os.Getpid())}, &os.ProcAttr{
		Env: append(environment, variable+"="+string(entry), variable+"_OF="+hints.Program()), Files: files,
		// No signal to cognet's group or terminal reaches it, and if it is paused, cognet's death wakes it.
		Sys: &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGCONT},
	})
}

// end closes the socket last, or the guardian would take that for cognet's death.
func (c *child) end() {
	_ = c.process.Kill()    // it may have ended by itself
	_, _ = c.process.Wait() // how it ended is no news
	_ = unix.Close(c.fd)
}
