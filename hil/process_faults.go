package hil

import (
	"io"
	"maps"
	"sync/atomic"
	"syscall"
	"time"
)

// processFaults are the faults injected into the robot's own process.
type processFaults struct {
	systems    atomic.Pointer[map[[2]string]bool] // by kind and name; replaced, never changed
	diskFull   atomic.Bool
	generation atomic.Int64 // grows when the robot stops, which lets its hung systems go
}

func (s *processFaults) set(kind, system string, on bool) {
	next := map[[2]string]bool{}
	if old := s.systems.Load(); old != nil {
		maps.Copy(next, *old)
	}
	if on {
		next[[2]string{kind, system}] = true
	} else {
		delete(next, [2]string{kind, system})
	}
	s.systems.Store(&next)
}

func (s *processFaults) has(kind, system string) bool {
	systems := s.systems.Load()
	return systems != nil && (*systems)[[2]string{kind, system}]
}

func (r *run) beforeRun(system string) {
	s := &r.processFaults
	for generation := s.generation.Load(); s.has("hang", system) && s.generation.Load() == generation; {
		r.clock.Sleep(5 * time.Millisecond)
	}
	if s.has("panic", system) {
		panic("injected fault")
	}
}

func (s *processFaults) wrapDisk(w io.Writer) io.Writer { return disk{w, &s.diskFull} }

type disk struct {
	file io.Writer
	full *atomic.Bool
}

func (d disk) Write(p []byte) (int, error) {
	if !d.full.Load() {
		return d.file.Write(p)
	}
	n, _ := d.file.Write(p[:len(p)/2]) // a disk fills in the middle of a write
	return n, syscall.ENOSPC
}
