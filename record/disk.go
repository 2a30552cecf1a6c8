package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/stored"
)

// disk is the one task that waits for the file system.
type disk struct {
	clock    clock.Clock
	folder   folder
	wrap     func(io.Writer) io.Writer
	durable  bool // whether files are synced
	wake     clock.Signal
	progress clock.Signal
	proven   atomic.Bool // a write has worked
	finished atomic.Bool

	// Only the disk's task uses these.
	unsynced *file         // which has been written to since its last sync, or nil
	syncAt   time.Duration // when that is due

	mu       sync.Mutex
	queue    []piece // the first is being written
	queued   int
	closing  bool
	failure  error
	safeTick uint64 // the last that was written before the failure
	paths    []string
}

func newDisk(c clock.Clock, f folder, wrap func(io.Writer) io.Writer, progress clock.Signal) *disk {
	_, virtual := c.(*clock.Virtual)
	return &disk{clock: c, folder: f, wrap: wrap, durable: !virtual, wake: c.NewSignal(), progress: progress}
}

// newFile starts a file that follows the given tick.
func (d *disk) newFile(now time.Time, after uint64) *file {
	return &file{disk: d, created: now, lastSent: after, lastWritten: after, lastSynced: after}
}

// backlog says how many bytes wait, and how long the oldest have.
func (d *disk) backlog() (size int, delay time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.queue) > 0 {
		delay = d.clock.Now() - d.queue[0].since
	}
	return d.queued, delay
}

func (d *disk) idle() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.queue) == 0
}

// takeFailure returns the first failure since the last call, and the last tick
// that was written before it.
func (d *disk) takeFailure() (last uint64, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	err, d.failure = d.failure, nil
	return d.safeTick, err
}

func (d *disk) files() []string {
	d.mu.Lock()
	paths := slices.Clone(d.paths)
	d.mu.Unlock()
	return slices.DeleteFunc(paths, isGone)
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// close lets the task end once its queue is empty.
func (d *disk) close() {
	d.mu.Lock()
	d.closing = true
	d.mu.Unlock()
	d.wake.Notify()
}

func (d *disk) run() {
	for !d.finished.Load() {
		d.mu.Lock()
		queue, closing := d.queue, d.closing
		d.mu.Unlock()
		switch {
		case len(queue) > 0:
			d.store(queue[0])
			d.dequeue()
		case closing:
			d.finished.Store(true)
		case d.unsynced == nil:
			d.wake.Wait(time.Hour)
			continue
		case d.clock.Now() < d.syncAt+jitter:
			d.wake.Wait(d.syncAt + jitter - d.clock.Now())
			continue
		default: // no piece came in time, as when a tick hangs
			d.store(piece{file: d.unsynced, last: d.unsynced.lastWritten})
		}
		d.progress.Notify()
	}
}

// store writes a piece, and syncs its file if that is due.
func (d *disk) store(p piece) {
	f := p.file
	var err error
	if !f.failed && len(p.data) > 0 {
		err = d.write(f, p.data)
		if d.unsynced == nil { // the piece's first tick is chunkAge old already
			d.unsynced, d.syncAt = f, p.since+d.folder.Sync-chunkAge
		}
	}
	if err == nil {
		f.lastWritten = p.last
	}
	if d.unsynced != nil && (err != nil || p.final || d.clock.Now() >= d.syncAt-jitter) {
		d.unsynced = nil
		err = cmp.Or(err, f.sync())
	}
	if f.handle != nil && (err != nil || p.final) {
		f.release()
		err = errors.Join(err, f.handle.Close())
		if f.size == 0 { // or a full disk would gain an empty file at every retry
			_ = os.Remove(f.handle.Name())
		}
		f.handle = nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil && d.failure == nil {
		d.failure, d.safeTick = err, f.lastSynced
	}
	f.failed = f.failed || err != nil
}

func (d *disk) dequeue() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queued -= len(d.queue[0].data)
	d.queue[0] = piece{}
	d.queue = d.queue[1:]
}

func (d *disk) write(f *file, data []byte) error {
	if f.handle == nil {
		if err := d.open(f); err != nil {
			return err
		}
	}
	// Writes to a file that was deleted, or whose disk was unmounted, go on succeeding.
	if isGone(f.handle.Name()) {
		return fmt.Errorf("%s has vanished: check the disk, and what cleans its folders", f.handle.Name())
	}
	if err := d.folder.makeRoom(f.size, Size(len(data))); err != nil {
		return err
	}
	if f.syncer != nil {
		f.reserve(f.size + Size(len(data)))
	}
	if _, err := f.out.Write(data); err != nil {
		return err
	}
	f.size += Size(len(data))
	d.proven.Store(true)
	return nil
}

func (d *disk) open(f *file) (err error) {
	if f.handle, err = d.folder.create(f.created); err != nil {
		return err
	}
	stored.MarkWriting(f.handle)
	f.out = f.handle
	if d.durable {
		f.syncer = f.handle
	}
	if d.wrap != nil {
		f.out = d.wrap(f.handle)
		if own, has := f.out.(syncer); has {
			f.syncer = own
		}
	}
	paths := append(d.files(), f.handle.Name())
	d.mu.Lock()
	d.paths = slices.Compact(paths)
	d.mu.Unlock()
	if dir, err := os.Open(d.folder.Dir); err == nil {
		defer dir.Close()
		if d.durable {
			_ = dir.Sync() // makes the name outlast a power cut, where the file system can
		}
	}
	return nil
}
