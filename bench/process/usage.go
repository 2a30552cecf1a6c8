package process

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Usage is what a process has cost over some time. Its children are not counted.
type Usage struct {
	Elapsed  time.Duration
	CPU      time.Duration // of all its threads, in the program and in the kernel
	Switches int           // context switches, of the threads that are alive at the end
}

// Cores is how much of one core it used.
func (u Usage) Cores() float64 { return u.CPU.Seconds() / u.Elapsed.Seconds() }

// PerSecond turns a count over the same time into a rate.
func (u Usage) PerSecond(count int) float64 { return float64(count) / u.Elapsed.Seconds() }

// During returns what the process costs while f runs.
func (p *Process) During(f func()) (Usage, error) {
	before, err := p.Usage()
	if err != nil {
		return Usage{}, err
	}
	f()
	u, err := p.Usage()
	u.Elapsed, u.CPU, u.Switches = u.Elapsed-before.Elapsed, u.CPU-before.CPU, u.Switches-before.Switches
	return u, err
}

// Usage returns what the process has cost since it started. It must still be running.
func (p *Process) Usage() (Usage, error) {
	// This is clock_getcpuclockid(3). The times in /proc/PID/stat are only good to 10 ms.
	const countedByScheduler = 2
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^p.ID()<<3|countedByScheduler), &cpu); err != nil {
		return Usage{}, errors.Join(fmt.Errorf("%s ended while it was measured", p.command), p.Stop())
	}
	u := Usage{Elapsed: time.Since(p.started), CPU: time.Duration(cpu.Nano())}
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", p.ID()))
	for _, thread := range threads {
		u.Switches += sumOf(thread, "voluntary_ctxt_switches", "nonvoluntary_ctxt_switches")
	}
	return u, err
}

// sumOf adds up some numbers from the status file of a thread. One that has ended has none.
func sumOf(folder string, labels ...string) (sum int) {
	status, _ := os.ReadFile(folder + "/status")
	for _, label := range labels {
		_, rest, _ := strings.Cut(string(status), "\n"+label+":")
		var n int
		_, _ = fmt.Sscan(rest, &n)
		sum += n
	}
	return sum
}
