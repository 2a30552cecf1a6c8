// Package realtime asks the kernel and the Go runtime for steadier ticks. What is
// not permitted is logged with its fix, and the program runs without it.
package realtime

import (
	"fmt"
	"log/slog"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// Settings is the "realtime" section of a config.
type Settings struct {
	Priority   int  // under SCHED_FIFO; 0 leaves an ordinary thread
	CPU        *int // nil allows any core
	LockMemory bool
}

var givenProcessors = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// AddProcessors raises GOMAXPROCS by the number of goroutines that may be blocked
// in a system call. Each of those keeps its processor for up to 10 ms, and on a
// small board a motor's goroutine would otherwise wait that long for one. It also
// leaves more than one, so that a system that spins cannot take them all.
func AddProcessors(blocked int) {
	if wanted := givenProcessors() + blocked; wanted > runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(wanted)
	}
}

// Apply puts the settings into effect. For a priority or a core, it gives the calling
// goroutine a thread of its own, which ends with it so that no other inherits them.
func (c Settings) Apply(log *slog.Logger) {
	if c.Priority != 0 || c.CPU != nil {
		runtime.LockOSThread()
	}
	for _, err := range []error{c.setPriority(), c.pin(), c.lockMemory()} {
		if err != nil {
			log.Warn(err.Error())
		}
	}
}

func (c Settings) setPriority() error {
	if c.Priority == 0 {
		return nil
	}
	attr := unix.SchedAttr{Policy: unix.SCHED_FIFO, Priority: uint32(c.Priority), Flags: unix.SCHED_FLAG_RESET_ON_FORK}
	if err := unix.SchedSetAttr(0, &attr, 0); err != nil {
		return fmt.Errorf("realtime.priority: running at ordinary priority (%w): %s", err, Machine("").adviceOn(err, c.Priority))
	}
	return nil
}

func (c Settings) pin() error {
	if c.CPU == nil {
		return nil
	}
	var set unix.CPUSet
	set.Set(*c.CPU)
	if err := unix.SchedSetaffinity(0, &set); err != nil {
		return fmt.Errorf("realtime.cpu: running on any core, as core %d is not available (%w): choose one of the %d that this process may use", *c.CPU, err, runtime.NumCPU())
	}
	return nil
}

func (c Settings) lockMemory() error {
	if !c.LockMemory {
		return nil
	}
	const fix = "set LimitMEMLOCK=infinity in the service, or memlock in /etc/security/limits.conf"
	// Under a finite limit the lock could succeed now and crash the program later, when the heap grows.
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit); unix.Geteuid() != 0 && (err != nil || limit.Cur != unix.RLIM_INFINITY) {
		return fmt.Errorf("realtime.lock_memory: running unlocked, as only %d KiB may be locked: %s", limit.Cur>>10, fix)
	}
	if err := unix.Mlockall(unix.MCL_CURRENT | unix.MCL_FUTURE | unix.MCL_ONFAULT); err != nil {
		return fmt.Errorf("realtime.lock_memory: running unlocked (%w): %s", err, fix)
	}
	return nil
}
