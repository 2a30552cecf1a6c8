package record

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// This file is the encoder's side of a capture of bus traffic. While it cannot
// write, the entries stay in their queues, which count what does not fit.

// captureEvery is how often the queues are emptied, even if no tick comes.
const captureEvery = 100 * time.Millisecond

func describeCapture(c *wire.Capture) *recording.Capture {
	if c == nil {
		return nil
	}
	described := &recording.Capture{Format: wire.Format, Devices: []string{}}
	for _, queue := range c.Queues {
		described.Devices = append(described.Devices, queue.Device)
	}
	return described
}

// isOverfull keeps a file within the budget when the next cannot begin, because
// that needs a snapshot from a tick that hangs.
func (e *encoder) isOverfull() bool {
	return e.writer.HasReached(int64(e.fullSize() + e.config.FileSize/2))
}

// writeCapture writes what take gives of each queue.
func (e *encoder) writeCapture(take func(*wire.Queue, wire.Sink) (lost uint64)) {
	if e.file == nil {
		return
	}
	defer e.contain()
	for _, queue := range e.capture.Queues {
		write := func(entry []byte) {
			e.writer.Entry(queue.Device, entry)
			if e.flushAt == 0 {
				e.flushAt = e.clock.Now() + chunkAge
			}
		}
		if lost := take(queue, wire.Sink{Write: write, Full: e.isOverfull}); lost > 0 && e.lost == nil {
			e.loss = fmt.Errorf("the capture of %s has a gap: its bus was busier than the recorder or the disk could follow", queue.Device)
			e.shownUntil = e.clock.Now() + gapShownFor
		}
	}
	e.file.send(e.writer.Flushed(), e.writer.Indexes())
}

// repeatConnections lets a new file be read and played back without those before it.
func (e *encoder) repeatConnections() {
	for _, queue := range e.capture.Queues {
		queue.Repeat(e.clock.Now(), func(entry []byte) { e.writer.Entry(queue.Device, entry) })
	}
}
