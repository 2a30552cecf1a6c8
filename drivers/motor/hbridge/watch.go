package hbridge

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const (
	// A wheel is stalled once it has been asked for this much and has not counted.
	stallAngle  = 1 // rad
	stallCounts = 20

	// A stretch is long enough to give a speed within 2.5% once the wheel has turned this much.
	stretchAngle  = 0.25 // rad
	stretchCounts = 40
	// A wheel that keeps this share of its speed from one stretch to the next is not slowing.
	notSlowing = 0.95

	// A wheel that is asked for briskShare of its full speed for lagTime should make more than lagShare of that.
	briskShare, lagShare = 0.3, 0.25
	lagTime              = time.Second

	// mismatchPause is how long the motors stay stopped. A jam or a slope may pass.
	mismatchPause = 2 * time.Second

	lagging = "far fewer counts than its power should give: free the wheel, or check counts_per_turn, full_speed and the battery"
)

// mismatch is a wheel whose encoder disagrees with its power.
type mismatch string

func (m mismatch) Error() string { return string(m) }

// StopsFor tells package motor not to open the controller again at once.
func (mismatch) StopsFor() time.Duration { return mismatchPause }

// encoderWatch compares an encoder with the power that its motor is given. No loop is
// closed on it, so a bad encoder cannot run the wheel away, but it would mislead
// the odometry, and a stalled motor overheats. What the watch has seen carries
// over a stop, so that short moves hide nothing.
type encoderWatch struct {
	joint                 protocol.Channel
	perRadian             float64
	stallFor, backwardFor time.Duration

	duty float64
	way  int // of the last duty that was not zero
	at   time.Duration

	still           poweredSpan // since the encoder last counted
	lowest, highest float64     // of its counts meanwhile

	stretch poweredSpan // of being driven one way
	against float64     // counts/s, by which the stretch before went the wrong way
	brisk   poweredSpan // of being driven hard one way

	doubt string // a lesser mismatch, which is reported and stops nothing
}

// poweredSpan is some time under power.
type poweredSpan struct {
	lasted         time.Duration
	asked, counted float64 // counts
}

func newEncoderWatch(j protocol.Channel, c protocol.Config, now time.Duration) encoderWatch {
	return encoderWatch{joint: j, perRadian: j.CountsPerTurn / (2 * math.Pi), stallFor: c.StallTime, backwardFor: c.RunawayTime, at: now}
}

// ask notes the duty from now on.
func (w *encoderWatch) ask(now time.Duration, duty float64) {
	elapsed := now - w.at
	if w.duty != 0 {
		asked := w.joint.SpeedAt(w.duty) * w.perRadian * elapsed.Seconds()
		for _, s := range [...]*poweredSpan{&w.still, &w.stretch, &w.brisk} {
			s.lasted, s.asked = s.lasted+elapsed, s.asked+asked
		}
	}
	if way := wayOf(duty); way != 0 && way != w.way {
		w.way, w.stretch, w.against, w.brisk = way, poweredSpan{}, 0, poweredSpan{}
	}
	w.duty, w.at = duty, now
}

// see takes the counts since the last reading.
func (w *encoderWatch) see(now time.Duration, step int32) error {
	w.ask(now, w.duty)
	w.notePace(float64(step))
	switch {
	case w.isStalled(float64(step)):
		return mismatch(w.joint.Key + " is driven but its encoder does not count, so the motors were stopped: " +
			"free the wheel, check the motor's power and both of the encoder's wires, or raise dead_band if this happens only at low speed")
	case w.isBackwards(float64(step)):
		return mismatch(w.joint.Key + " turns against its power, as when its encoder counts backwards, so the motors were stopped: " +
			"swap the two pins of its encoder under settings.wiring")
	}
	return nil
}

func (w *encoderWatch) isStalled(step float64) bool {
	// One count to and fro is a still wheel that rests on an edge, or an encoder with one wire.
	w.still.counted += step
	w.lowest, w.highest = min(w.lowest, w.still.counted), max(w.highest, w.still.counted)
	if w.highest-w.lowest > 1 {
		w.still, w.lowest, w.highest = poweredSpan{}, 0, 0
	}
	return w.still.lasted >= w.stallFor && math.Abs(w.still.asked) >= max(stallAngle*w.perRadian, stallCounts)
}

// isBackwards lets a wheel that was reversed at speed run on for as long as it is slowing.
func (w *encoderWatch) isBackwards(step float64) bool {
	if w.duty == 0 {
		return false
	}
	s := &w.stretch
	s.counted += step
	if s.lasted < w.backwardFor || math.Abs(s.counted) < max(stretchAngle*w.perRadian, stretchCounts) {
		return false
	}
	before := w.against
	w.against, w.stretch = -float64(w.way)*s.counted/s.lasted.Seconds(), poweredSpan{}
	return before > 0 && w.against >= notSlowing*before
}

// notePace finds a wheel that counts, but too little: one that drags, or whose
// edges come too fast for the kernel to notice that it misses them.
func (w *encoderWatch) notePace(step float64) {
	s := &w.brisk
	if math.Abs(w.joint.SpeedAt(w.duty)) < briskShare*w.joint.FullSpeed {
		w.brisk, w.doubt = poweredSpan{}, ""
		return
	}
	if s.counted += step; s.lasted < lagTime {
		return
	}
	w.doubt = ""
	if s.counted/s.asked < lagShare {
		w.doubt = lagging
	}
	w.brisk = poweredSpan{}
}
