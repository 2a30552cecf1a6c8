package record

import (
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

const (
	// chunkAge is how old a chunk's first tick gets before the chunk is written. A crash
	// loses that, and the time that the disk takes. It is a multiple of handOverAge,
	// so that a chunk ends when a batch comes, and needs no wake-up of its own.
	chunkAge = 5 * handOverAge
	// maxBacklog is how many compressed bytes may wait for the disk: some
	// minutes of the stock rover. maxDelay is how long.
	maxBacklog = 8 << 20
	maxDelay   = 10 * time.Second
	// videoBacklog is how many more bytes may wait for each recorded camera: maxDelay of a typical one.
	videoBacklog = 16 << 20
	retryAfter   = time.Second
	// A step of the time of day by this much starts a new file.
	wallStep = 2 * time.Second
)

var (
	errSlowDisk    = errors.New("the disk is too slow: use a faster one, or record less in full")
	errSlowEncoder = errors.New("the recorder got too little CPU time for what the systems write: use a longer tick, write less, or record less in full")
)

// encoder turns batches into chunks for the disk, and decides where files and
// gaps begin and end.
type encoder struct {
	*handoff
	clock  clock.Clock
	disk   *disk
	health *health
	config Config
	header recording.Header

	capture *wire.Capture // nil without one

	file   *file             // nil until a snapshot opens one
	writer *recording.Writer // of that file
	epoch  time.Time
	opened time.Duration
	start  Size // the file's size after its first chunk

	last    uint64        // the last tick that was encoded
	seen    uint64        // the last tick that was handed over
	flushAt time.Duration // when the open chunk is due; zero if there is none
	lost    error         // why nothing is being recorded, or nil
	retryAt time.Duration

	loss       error         // the last error that lost part of the recording
	shownUntil time.Duration // when health forgets that
}

func (e *encoder) run() {
	for closing := false; !closing; {
		wait := time.Second
		if e.flushAt != 0 {
			wait = e.flushAt + jitter - e.clock.Now()
		}
		if e.capture != nil {
			wait = min(wait, captureEvery)
		}
		e.wake.Wait(wait)
		closing = e.stopAt.Load() != nil
		e.checkFile()
		// A tick that keeps the queue filled must not hold up the rest of this loop.
		for range len(e.full) {
			b := <-e.full
			e.encode(b)
			e.seen = b.last
			e.giveBack(b)
		}
		if e.capture != nil && !e.diskIsSlow() {
			e.writeCapture((*wire.Queue).Drain)
		}
		if e.flushAt != 0 && e.clock.Now() >= e.flushAt-jitter {
			e.flush()
		}
		if e.lost != nil && e.canResume() || e.lost == nil && e.isFull() {
			e.snapshot.CompareAndSwap(noSnapshot, snapshotWanted)
		}
		e.updateHealth()
		e.progress.Notify()
	}
	e.seen = max(e.seen, e.reached.Load())
	if e.lost == nil && e.seen > e.last {
		e.lose(errSlowEncoder)
	}
	if e.capture != nil {
		e.writeCapture((*wire.Queue).Finish)
	}
	e.finish()
	e.disk.close()
}

func (e *encoder) encode(b *batch) {
	defer e.contain()
	if e.lost == nil && e.diskIsSlow() {
		e.lose(errSlowDisk)
	}
	if b.snapshot != nil && (e.lost == nil || e.canResume() && !e.outOfTime()) {
		e.resume(b.snapshot)
	}
	if e.lost != nil {
		return
	}
	if b.snapshot != nil || b.journal.Len() > 0 {
		e.last = e.writer.Journal(&b.journal, e.outOfTime)
		if e.flushAt == 0 {
			e.flushAt = e.clock.Now() + max(chunkAge-b.age, jitter)
		}
	}
	if b.flush || b.beforeGap || e.start == 0 {
		e.flush()
	}
	if e.file == nil {
		return
	}
	e.file.send(e.writer.Flushed(), e.writer.Indexes())
	if b.beforeGap || e.last < b.last {
		e.lose(errSlowEncoder)
	}
}

// contain is deferred, so that a fault in the recorder does not stop the robot.
func (e *encoder) contain() {
	if r := recover(); r != nil {
		e.giveUp(fmt.Errorf("the recorder failed: %v", r))
	}
}

func (e *encoder) diskIsSlow() bool {
	size, delay := e.disk.backlog()
	return int64(size) > maxBacklog+videoBacklog*int64(len(e.config.Video)) || delay > maxDelay
}

// outOfTime reports whether Close has waited long enough.
func (e *encoder) outOfTime() bool {
	stopAt := e.stopAt.Load()
	return stopAt != nil && e.clock.Now() > *stopAt
}

// resume opens a file with the snapshot if one is due, or ends a gap with it.
func (e *encoder) resume(s *engine.Snapshot) {
	var gap *recording.Gap
	if e.lost != nil {
		e.seen = s.Tick
		gap = &recording.Gap{First: e.last + 1, Last: s.Tick, Cause: e.lost.Error()}
		e.loss = fmt.Errorf("ticks %d to %d were not recorded: %s", gap.First, gap.Last, gap.Cause)
		e.shownUntil = e.clock.Now() + gapShownFor
	}
	if e.file != nil && e.isFull() {
		e.finish()
	}
	if e.file != nil && gap == nil {
		return
	}
	isNew := e.file == nil
	if isNew {
		e.epoch, e.opened, e.start = e.wallEpoch(), e.clock.Now(), 0
		e.file = e.disk.newFile(e.clock.Wall(), e.last)
		e.writer = recording.NewWriter(e.file, e.header, e.epoch, e.config.Previews)
	}
	e.writer.Snapshot(s, gap)
	if isNew && e.capture != nil {
		e.repeatConnections()
	}
	e.lost = nil
}

func (e *encoder) wallEpoch() time.Time { return e.clock.Wall().Round(0).Add(-e.clock.Now()) }

// fullSize lets a file always grow to twice the size of its opening snapshot, however large that is.
func (e *encoder) fullSize() Size { return max(e.config.FileSize, 2*e.start) }

// isFull reports whether a new file is due.
func (e *encoder) isFull() bool {
	return e.file != nil && (Size(e.writer.Size()) >= e.fullSize() ||
		e.clock.Now()-e.opened >= e.config.FileAge || e.wallEpoch().Sub(e.epoch).Abs() > wallStep)
}

func (e *encoder) canResume() bool {
	return e.clock.Now() >= e.retryAt && (errors.Is(e.lost, errSlowEncoder) || e.disk.idle())
}

func (e *encoder) flush() {
	e.flushAt = 0
	if e.file == nil {
		return
	}
	if err := e.writer.Flush(); err != nil {
		e.giveUp(fmt.Errorf("%w: record less in full", err))
		return
	}
	if e.start == 0 {
		e.start = Size(e.writer.Size())
	}
	e.file.send(e.last, e.writer.Indexes())
}

func (e *encoder) finish() {
	if e.file != nil && e.lost != nil && e.seen > e.last {
		e.writer.Gap(&recording.Gap{First: e.last + 1, Last: e.seen, Cause: e.lost.Error()})
	}
	e.flush()
	if e.file != nil {
		_ = e.writer.Close() // only the disk can fail it now, and that reports for itself
		e.file.end(e.last)
		e.file, e.writer = nil, nil
	}
}

// checkFile abandons the open file if a write to the disk has failed.
func (e *encoder) checkFile() {
	if last, err := e.disk.takeFailure(); err != nil {
		e.abandon(err, last)
	}
}

// giveUp abandons the file and all of it that has not been sent to the disk.
func (e *encoder) giveUp(cause error) {
	if e.file != nil {
		e.last = e.file.lastSent
	}
	e.abandon(cause, e.last)
}

// abandon gives up the file, of which the ticks up to last are safe.
func (e *encoder) abandon(cause error, last uint64) {
	if e.file != nil {
		e.file.abandon()
	}
	e.file, e.writer, e.flushAt = nil, nil, 0
	e.last, e.retryAt = min(e.last, last), e.clock.Now()+retryAfter
	e.lose(cause)
}

func (e *encoder) lose(cause error) {
	e.lost = cause
	e.loss = lostAfter(e.last, cause)
}

// unfinished returns a disk failure that happened after run's last check.
func (e *encoder) unfinished() error {
	if last, err := e.disk.takeFailure(); err != nil {
		return lostAfter(last, err)
	}
	return nil
}

func (e *encoder) updateHealth() {
	_, delay := e.disk.backlog()
	switch {
	case e.lost != nil || e.clock.Now() < e.shownUntil:
		e.health.show(e.loss)
	case delay > time.Second:
		e.health.show(errBehind)
	case e.disk.proven.Load():
		e.health.show(nil)
	}
}
