package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	spoolWrites   = 4096 // that may wait for a slow reader
	spoolPatience = 2 * time.Second
)

// spool is a writer that never blocks. A terminal paused by Ctrl-S, a stalled SSH session
// or a full pipe would otherwise block whichever goroutine printed next, and that may be
// the one that stops the motors.
type spool struct {
	queue   chan func()
	to      io.Writer
	dropped atomic.Int64
	failed  atomic.Bool
}

func newSpool(to io.Writer) *spool {
	s := &spool{queue: make(chan func(), spoolWrites), to: to}
	go func() {
		for next := range s.queue {
			next()
		}
	}()
	return s
}

func (s *spool) Write(data []byte) (int, error) {
	data = bytes.Clone(data)
	select {
	case s.queue <- func() { s.pass(data) }:
	default:
		s.dropped.Add(1)
	}
	return len(data), nil
}

func (s *spool) pass(data []byte) {
	if _, err := s.to.Write(data); err != nil {
		s.failed.Store(true)
	}
	if n := s.dropped.Swap(0); n > 0 {
		fmt.Fprintf(s.to, "cognet: %d lines were left out, because nothing was reading them\n", n)
	}
}

// flush reports whether what is waiting could be written before ctx ended.
func (s *spool) flush(ctx context.Context) bool {
	done := make(chan struct{})
	select {
	case s.queue <- func() { close(done) }:
	case <-ctx.Done():
	}
	select {
	case <-done:
		return !s.failed.Load()
	case <-ctx.Done():
		return false
	}
}
