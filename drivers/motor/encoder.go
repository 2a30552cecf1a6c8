package motor

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const (
	speedWindow = 80 * time.Millisecond // over which a speed is taken from counts
	rebootGap   = 80 * time.Millisecond // a silence long enough to hide a reboot
	spareSpeed  = 8                     // rad/s by which a wheel may outrun both its last speed and its command
	spareCounts = 4
	jumpRepeats = 3 // readings in a row that make an unlikely count true
)

var (
	errJump      = fmt.Errorf("its encoder jumped further than it can turn: %w", ErrBadReply)
	errRestarted = errors.New("its encoder went back to zero, so the controller has restarted: check its power supply")
)

// encoder turns a device's counts, which wrap and restart, into one that does
// neither.
type encoder struct {
	perRadian float64
	travel    [2]int
	shift     int  // 32 less the counter's width
	direct    bool // the count is the position
	absolute  bool // the count is the position on connecting
	measured  bool // the device gives the speed

	total       int64
	speed       float64 // counts/s
	last        int32
	began, at   time.Duration // of the last accepted read
	started     bool
	reconnected bool
	doubts      int
	history     [32]countSample
	samples     int
}

type countSample struct {
	at    time.Duration
	total int64
}

func newEncoder(c Channel, spec Spec) encoder {
	return encoder{
		perRadian: math.Abs(protocol.CountsPerRadian(c.Joint)), travel: spec.Travel, shift: 32 - cmp.Or(spec.CounterBits, 32),
		direct: c.Mode == Position, absolute: c.Mode == Passive && spec.Travel != [2]int{}, measured: spec.MeasuresSpeed,
	}
}

func (e *encoder) step(count int32) float64 { return float64((count - e.last) << e.shift >> e.shift) }

// reach is how many counts the wheel can have turned since it was last read.
func (e *encoder) reach(now time.Duration, asked float64) float64 {
	return (1.5*max(math.Abs(e.speed), math.Abs(asked))+spareSpeed*e.perRadian)*(now-e.began).Seconds() + spareCounts
}

// doubt reports a count that the wheel cannot have reached. Not every protocol
// has a checksum, and not every controller shows that it has restarted.
func (e *encoder) doubt(now time.Duration, r Reading, asked float64) error {
	if !e.started || e.reconnected || e.direct || e.travel != [2]int{} {
		return nil
	}
	step, fromZero := e.step(r.Count), math.Abs(float64(r.Count))
	size, expected := math.Abs(step), e.speed*(now-e.at).Seconds()
	nearZero := fromZero < size/4 && size > 4*spareCounts
	if nearZero && e.doubts == 0 && now-e.at > rebootGap && math.Abs(step-expected) > size/2 && fromZero <= spareCounts {
		return errRestarted
	}
	if size <= e.reach(now, asked) && (e.doubts == 0 || !nearZero) {
		return nil
	}
	e.doubts++
	if e.doubts < jumpRepeats {
		return errJump
	}
	if nearZero && fromZero <= e.reach(now, asked) {
		return errRestarted
	}
	return nil
}

func (e *encoder) accept(began, now time.Duration, r Reading) {
	step := e.step(r.Count)
	switch fresh := !e.started || e.reconnected; {
	case e.direct:
		e.total = int64(r.Count)
	case fresh && e.absolute:
		low, span := int64(e.travel[0]), int64(e.travel[1]-e.travel[0]+1)
		e.total = ((int64(r.Count)-low)%span+span)%span + low
	case !fresh, e.started && e.continues(r, step):
		e.total += int64(step)
	}
	if e.reconnected {
		e.samples = 0
	}
	e.last, e.began, e.at, e.started, e.reconnected, e.doubts = r.Count, began, now, true, false, 0
	e.speed = r.Speed
	if !e.measured {
		e.speed = e.estimateSpeed(now)
	}
}

// continues reports whether the count found on reconnecting carries on from the
// last one. In doubt it does not: some travel is lost, and the pose never jumps.
func (e *encoder) continues(r Reading, step float64) bool {
	if r.Restarted {
		return false
	}
	return e.shift > 0 || math.Abs(step) <= math.Abs(float64(r.Count))
}

func (e *encoder) estimateSpeed(now time.Duration) float64 {
	from := countSample{now, e.total}
	for back := 1; back <= min(e.samples, len(e.history)) && now-from.at < speedWindow; back++ {
		from = e.history[(e.samples-back)%len(e.history)]
	}
	e.history[e.samples%len(e.history)] = countSample{now, e.total}
	e.samples++
	if e.samples == 2*len(e.history) {
		e.samples = len(e.history)
	}
	if from.at == now {
		return 0
	}
	return float64(e.total-from.total) / (now - from.at).Seconds()
}
