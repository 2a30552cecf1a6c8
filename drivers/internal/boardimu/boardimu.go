// Package boardimu carries the samples of an IMU on a motor board from the motors'
// driver, which has the board's only link, to the device of the IMU's own key.
package boardimu

import (
	"sync"

	"github.com/cognet-robot/cognet/types/body"
)

// Backlog is the size to give a Feed's mailbox: over two seconds of samples from any motor board.
const Backlog = 256

// Feeds has a Feed for each motor board whose IMU is wanted, by the board's key.
// It is filled before any device is opened.
type Feeds map[string]*Feed

// Mailbox is a drivers.Mailbox, which this package cannot import.
type Mailbox interface {
	Put(body.IMU)
	Take() (body.IMU, bool)
}

// Feed is one board's samples. It is safe for concurrent use.
type Feed struct {
	Samples Mailbox

	mu      sync.Mutex
	problem error
}

// SetProblem says why no samples come, or with nil that they should.
func (f *Feed) SetProblem(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problem = err
}

// Problem returns what SetProblem was last given.
func (f *Feed) Problem() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.problem
}
