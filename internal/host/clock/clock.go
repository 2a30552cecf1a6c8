// Package clock gives the edge of the robot its time and its goroutines, so
// that the same drivers and the same loop run on the machine's clock or, one
// task at a time and repeatably, on a virtual one.
package clock

import "time"

// Clock is a source of time and of tasks that wait on it. Code that is to run
// on a virtual clock waits only through Sleep and Signal, and holds no lock
// while it does.
type Clock interface {
	// Now is the time since the clock was made. It never steps.
	Now() time.Duration
	// Wall is the time of day, for timestamps only: it may step.
	Wall() time.Time
	// Sleep waits for d.
	Sleep(d time.Duration)
	// Go starts a task.
	Go(task func())
	// NewSignal makes a signal that has not been notified.
	NewSignal() Signal
}

// Machine is a Clock that keeps the machine's own time, as Real does.
type Machine interface {
	Clock
	NewSleeper() *Sleeper
}

// Signal wakes one waiting task early. A notification is kept until a Wait
// takes it; several count as one.
type Signal interface {
	// Notify never blocks.
	Notify()
	// Wait reports whether a notification came within the timeout.
	Wait(timeout time.Duration) bool
}
