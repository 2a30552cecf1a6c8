package fusion

import (
	"math"
	"testing"
)

var (
	// weaker is what a magnet made of the field in x-io's sample log.
	weaker = vector{6e-6, -10.5e-6, -36e-6}
	// sideways is the Earth's field turned by 40°, with the same strength and dip.
	sideways = about(vector{0, 0, 40 * degree}).apply(earth)
	strong   = vector{90e-6, 16e-6, -41e-6}
)

func steadyTurn(rate float64) func(float64) vector {
	return func(float64) vector { return vector{0, 0, rate} }
}

// newRover is a level IMU at 20 Hz that has stood in a field for some seconds.
func newRover(field vector, seconds float64) *bench {
	b := newBench()
	b.truth, b.field, b.motion, b.step = about(vector{0, 0, 2}), field, Parked, func() float64 { return 0.05 }
	b.run(seconds, still)
	return b
}

// worstIn runs in a field, and returns the largest error in degrees.
func (b *bench) worstIn(field vector, seconds float64, rate func(float64) vector) (worst float64) {
	b.field = field
	for end := b.now + seconds; b.now < end; {
		b.run(0.1, rate)
		_, total := b.errors()
		worst = max(worst, total)
	}
	return worst
}

func TestAMagnetThatComesAndGoesIsRefusedHoweverTheRoverMoves(t *testing.T) {
	for name, magnet := range map[string]vector{"weaker": weaker, "sideways": sideways, "strong": strong} {
		for _, rate := range []float64{0, 5, 30} {
			b := newRover(earth, 5)
			b.motion = Driving
			turn := steadyTurn(rate * degree)
			b.run(25, turn)
			for visit := range 7 {
				if worst := max(b.worstIn(magnet, 15, turn), b.worstIn(earth, 3, turn)); worst > 5 {
					t.Errorf("%s, at %v°/s: visit %d moves the heading by %.0f°", name, rate, visit, worst)
					break
				}
			}
		}
	}
}

func TestAMagnetSoonAfterTheStartIsRefused(t *testing.T) {
	for _, magnet := range []vector{weaker, sideways} {
		if worst := newRover(earth, 4).worstIn(magnet, 15, still); worst > 5 {
			t.Errorf("%v moves the heading by %.0f°", magnet, worst)
		}
	}
}

func TestAMagnetThatIsPassedSlowlyIsRefused(t *testing.T) {
	for _, magnet := range []vector{weaker, sideways, strong} {
		b, worst := newRover(earth, 30), 0.0
		b.motion = Driving
		for began := b.now; b.now < began+20; {
			nearness := math.Pow(math.Sin(math.Pi*(b.now-began)/20), 2)
			worst = max(worst, b.worstIn(earth.PlusScaled(nearness, magnet.Minus(earth)), 0.1, still))
		}
		if worst = max(worst, b.worstIn(earth, 10, still)); worst > 5 {
			t.Errorf("%v moves the heading by %.0f°", magnet, worst)
		}
	}
}

func TestAMagnetThatCreepsUpAndStaysIsRefused(t *testing.T) {
	for name, magnet := range map[string]vector{"weaker": weaker, "sideways": sideways, "strong": strong, "east": {20e-6, 16e-6, -41e-6}} {
		for _, c := range []struct {
			motion         Motion
			approach, rate float64 // s and °/s
		}{{Parked, 0, 0}, {Parked, 30, 0}, {Parked, 80, 0}, {Unknown, 0, 0}, {Unknown, 30, 0}, {Driving, 0, 0}, {Driving, 0, 5}, {Driving, 40, 0}} {
			b, worst, turn := newRover(earth, 60), 0.0, steadyTurn(c.rate*degree)
			b.motion = c.motion
			for began := b.now; b.now < began+c.approach; {
				worst = max(worst, b.worstIn(earth.PlusScaled((b.now-began)/c.approach, magnet.Minus(earth)), 0.1, turn))
			}
			if worst = max(worst, b.worstIn(magnet, 120, turn), b.worstIn(earth, 20, turn)); worst > 10 {
				t.Errorf("%s, %+v: the heading moves by %.0f°", name, c, worst)
			}
		}
	}
}

func TestSlowDriftIsNotTakenForAMagnet(t *testing.T) {
	for _, rate := range []float64{0.05, 0.2, 0.5, 1.5} {
		b := newRover(earth, 200)
		b.motion, b.offset = Unknown, b.offset.Minus(vector{0, 0, b.offset[2]})
		if b.run(400, steadyTurn(rate*degree)); b.Compass.Known != (field{}) {
			t.Errorf("a turn at %v°/s, which is learnt as bias: %+v", rate, b.Compass)
		}
	}
	b := newRover(earth, 200)
	b.motion, b.offset = Driving, b.offset.PlusScaled(0.15*degree, vector{0, 0, 1})
	if b.run(600, still); b.Compass.Known != (field{}) {
		t.Errorf("a bias that changes on the way: %+v", b.Compass)
	}
}

func TestAFieldThatStaysIsAcceptedWithoutATurn(t *testing.T) {
	for name, c := range map[string]struct {
		first           vector
		lasted, recover float64
	}{
		"a magnet at the start":                {weaker, 5, 22},
		"one that only turns the field":        {sideways, 5, 22},
		"one that is too strong for the Earth": {strong, 20, 4},
		"a field that has changed for good":    {weaker, 100, 302},
	} {
		b := newRover(c.first, c.lasted)
		b.worstIn(earth, c.recover, still)
		if worst := max(b.worstIn(earth, 10, still), b.worstIn(c.first, 10, still)); worst > 3 {
			t.Errorf("%s: %v s later the heading is out by %.0f°", name, c.recover, worst)
		}
	}
}

func TestTheGyrosOwnErrorsAreNotTakenForAMagnet(t *testing.T) {
	b := newRover(earth, 30)
	b.truth = b.truth.after(about(vector{0, 0, 30 * degree}))
	clipped := b.next(still)
	clipped.Clipped = true
	b.Update(clipped, Driving)
	if b.run(10, still); b.Compass.Refused > 0 {
		t.Errorf("a clipped turn: %+v", b.Compass)
	}

	b = newBench()
	b.truth, b.offset = rotation{W: 1}, vector{0, 0, 4 * degree}
	if b.run(20, still); b.Compass.Refused > 0 {
		t.Errorf("a bias too large to learn: %+v", b.Compass)
	}
}

// The state of a filter that has met no disturbance is pinned by recordings.
func TestAnUndisturbedFieldStaysUnprovenUntilTheIMUTurns(t *testing.T) {
	b := newRover(earth, 90)
	if c := b.Compass; c.Known != (field{}) || c.Calm != 0 || c.Refused != 0 {
		t.Errorf("at rest: %+v", c)
	}
	if b.run(6, steadyTurn(30*degree)); !b.Compass.Known.earthly() {
		t.Errorf("after a turn: %+v", b.Compass)
	}
}
