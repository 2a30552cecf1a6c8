package rosmaster

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// loopRange is the speed loop's full output. The board adds the rest of its PWM's
	// range, 1600 in 3600, to any output but zero.
	loopRange = 2000

	impossibleSpeeds = "wheel speeds that no motion of the car gives, so it brakes: command all four together, and check their ids against drive.left and drive.right"
)

var (
	errNoCounts = named(fmt.Errorf("no report of its encoders (%w): check the cable and the battery", protocol.ErrNoReply))
	errDeaf     = named(fmt.Errorf("it reports, but answers late or never (%w), so it might miss a stop: check the cable", protocol.ErrNoReply))
)

// board is an open Rosmaster board.
type board struct {
	*wire
	joints       []protocol.Channel
	car          car
	integralGain float64 // output added in each speedPeriod, for each mm/s of shortfall
	replies      replyCheck

	odometer    odometer
	freshCounts bool
	volts       float64
	samples     []body.IMU
	imuProblem  error
	fault       string
	changed     error // the board is no longer what Open found
}

// Read waits for the next report of the counts, which cannot be asked for. Giving
// the last one again would make a turning wheel seem to stand, and then to jump.
func (b *board) Read(readings []protocol.Reading) error {
	if err := b.put(b.replies.beginRead(b.now())); err != nil {
		return err
	}
	b.freshCounts = false
	err := b.await(reportPeriod+protocol.ReplyTimeout(b.link), func(f frame) bool { return b.note(b.now(), f) })
	switch {
	case b.changed != nil:
		return b.changed
	case protocol.Missed(err) && b.freshCounts:
		return errDeaf
	case protocol.Missed(err):
		return errNoCounts
	case err != nil:
		return err
	}
	top := b.car.ceiling * b.car.countsPerMM()
	for i, j := range b.joints {
		readings[i] = protocol.Reading{Count: b.odometer.counts[j.ID-1], Speed: b.odometer.speed(j.ID - 1), Voltage: b.volts, TopSpeed: top, Fault: b.fault}
	}
	return nil
}

// NextReport implements protocol.Paced. It errs on the early side, so that reads keep step with the board.
func (b *board) NextReport() time.Duration { return reportPeriod - 5*time.Millisecond }

// note takes in a frame, and reports whether a Read has all that it needs.
func (b *board) note(now time.Duration, f frame) bool {
	b.replies.note(now, f)
	switch {
	case f.is(funcCounts):
		b.odometer.note(now, decodeCounts(f.data))
		b.freshCounts = true
	case f.is(funcSpeed):
		_, b.volts = decodeSpeed(f.data)
	case f.function == funcICM || f.function == funcMPU:
		b.noteSample(f)
	case f.is(funcCarType) && f.data[0] != b.car.code:
		b.changed = named(fmt.Errorf("its car type changed from %d to %d: check that nothing else commands it", b.car.code, f.data[0]))
	}
	return b.freshCounts && b.replies.sound()
}

// motionOf brakes for targets that are not possible.
func (b *board) motionOf(targets []protocol.Target) (m motion, possible bool) {
	var speeds [wheels]float64
	for i, j := range b.joints {
		speeds[j.ID-1] = targets[i].Speed
	}
	return b.car.motionFor(speeds)
}

func (b *board) Write(targets []protocol.Target) error {
	m, possible := b.motionOf(targets)
	if b.fault = ""; !possible {
		b.fault = impossibleSpeeds
	}
	return b.move(b.car, m)
}

// PowerRate implements protocol.AccumulatingLoop.
func (b *board) PowerRate(shortfall, _ float64) float64 {
	return b.integralGain * shortfall / b.car.countsPerMM() / loopRange / speedPeriod.Seconds()
}

// Clears implements protocol.AccumulatingLoop. A zero for some of the wheels leaves their loops running.
func (b *board) Clears(targets []protocol.Target) bool {
	m, _ := b.motionOf(targets)
	return m == motion{}
}
