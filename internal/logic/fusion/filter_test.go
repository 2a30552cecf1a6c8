package fusion

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

var (
	gravity = vector{0, 0, 9.81}
	earth   = vector{0, 16e-6, -41e-6}
)

// bench moves an IMU along a known path and feeds its noisy readings to a filter.
type bench struct {
	Filter
	truth  rotation
	now    float64
	step   func() float64 // s
	offset vector         // the gyro's bias
	field  vector         // zero for no magnetometer
	motion Motion
	random *rand.Rand
}

func newBench() *bench {
	return &bench{
		truth: about(vector{0.4, -0.3, 2}), field: earth, offset: vector{0.004, -0.006, 0.005},
		step: func() float64 { return 0.005 }, random: rand.New(rand.NewPCG(5, 6)),
	}
}

func still(float64) vector { return vector{} }

func tumbling(t float64) vector {
	return vector{math.Sin(1.3 * t), 0.8 * math.Cos(0.9*t), 1.5 * math.Sin(0.4*t)}
}

func (b *bench) noisy(v vector, sigma float64) body.Vec3 {
	n := b.random.NormFloat64
	return body.Vec3{X: v[0] + sigma*n(), Y: v[1] + sigma*n(), Z: v[2] + sigma*n()}
}

// next advances the truth by one step, and returns what the IMU reads.
func (b *bench) next(rate func(t float64) vector) body.IMU {
	dt := b.step()
	turning := rate(b.now + dt/2)
	b.now, b.truth = b.now+dt, b.truth.after(about(turning.Times(dt))).unit()
	toIMU := b.truth.inverse()
	return body.IMU{
		Gyro: b.noisy(turning.PlusScaled(1, b.offset), 0.002), Accel: b.noisy(toIMU.apply(gravity), 0.03),
		Mag: b.noisy(toIMU.apply(b.field), 2e-7), MagFresh: b.field != vector{}, Time: time.Duration(b.now * 1e9),
	}
}

func (b *bench) run(seconds float64, rate func(t float64) vector) {
	for end := b.now + seconds; b.now < end; {
		b.Update(b.next(rate), b.motion)
	}
}

// errors returns those of tilt and of the whole orientation, in degrees.
func (b *bench) errors() (tilt, total float64) {
	q := b.Attitude().Orientation
	e := rotation{q.W, vector{q.X, q.Y, q.Z}}.after(b.truth.inverse())
	return 2 * math.Acos(min(1, math.Hypot(e.W, e.V[2]))) / degree, 2 * math.Acos(min(1, math.Abs(e.W))) / degree
}

func (b *bench) expectWithin(t *testing.T, tiltLimit, totalLimit float64) {
	t.Helper()
	if tilt, total := b.errors(); !(tilt < tiltLimit) || !(total < totalLimit) {
		t.Fatalf("at %.1f s the tilt is out by %.2f° and the whole by %.2f°", b.now, tilt, total)
	}
}

func TestTracksAtAnyRate(t *testing.T) {
	jitter := rand.New(rand.NewPCG(7, 8))
	for name, step := range map[string]func() float64{
		"10 Hz":  func() float64 { return 0.1 },
		"100 Hz": func() float64 { return 0.01 },
		"1 kHz":  func() float64 { return 0.001 },
		"uneven": func() float64 { return 0.001 + 0.01*jitter.ExpFloat64() },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench()
			b.step = step
			b.run(5, still)
			b.expectWithin(t, 0.3, 1)
			b.run(25, tumbling)
			b.expectWithin(t, 1, 2)
		})
	}
}

func TestStartsInAnyPosition(t *testing.T) {
	for _, accel := range []body.Vec3{{Z: 9.8}, {Z: -9.8}, {X: 9.8}, {X: -3, Y: 4, Z: 5}} {
		var f Filter
		f.Update(body.IMU{Accel: accel}, Unknown)
		a := f.Attitude()
		roll, pitch := math.Atan2(accel.Y, accel.Z), math.Atan2(-accel.X, math.Hypot(accel.Y, accel.Z))
		if !(math.Abs(a.Pitch-pitch) < 1e-7) || accel.X != 9.8 && !(math.Abs(geometry.Wrap(a.Roll-roll)) < 1e-9) {
			t.Errorf("%+v: got %+v", accel, a)
		}
	}
}

func TestLearnsTheBias(t *testing.T) {
	for name, c := range map[string]struct {
		rate            func(float64) vector
		motion          Motion
		offset          vector
		seconds, within float64
	}{
		"at rest":              {still, Unknown, vector{0.01, -0.02, 0.015}, 6, 0.0005},
		"never at rest":        {tumbling, Unknown, vector{0.01, -0.02, 0.015}, 300, 0.002},
		"uncalibrated, parked": {still, Parked, vector{0.2, -0.1, 0.3}, 4, 0.001},
	} {
		b := newBench()
		b.field, b.motion, b.offset = vector{}, c.motion, c.offset
		if b.run(c.seconds, c.rate); b.Bias.Value.Minus(c.offset).Largest() > c.within {
			t.Errorf("%s: got %v", name, b.Bias.Value)
		}
	}
}

func TestASteadyTurnIsNotTakenForBias(t *testing.T) {
	for motion, rate := range map[Motion]float64{Unknown: 5 * degree, Driving: 1 * degree} {
		b := newBench()
		b.truth, b.field, b.offset, b.motion = rotation{W: 1}, vector{}, vector{}, motion
		b.run(30, func(float64) vector { return vector{0, 0, rate} })
		b.expectWithin(t, 0.3, 1)
	}
}

func TestAMagnetIsRefusedButANewFieldIsAccepted(t *testing.T) {
	b := newBench()
	b.run(3, still)
	b.run(15, tumbling)
	b.field = vector{30e-6, 16e-6, -41e-6}
	b.run(15, tumbling)
	b.expectWithin(t, 0.5, 2)
	b.run(60, tumbling)
	if tilt, total := b.errors(); tilt > 0.5 || math.Abs(total-math.Atan2(30, 16)/degree) > 3 {
		t.Fatalf("the tilt is out by %.2f° and the heading has moved by %.2f°", tilt, total)
	}
}

func TestRecoversFromGaps(t *testing.T) {
	for _, c := range []struct {
		gap, clockStep, tilt, total float64
	}{{0.05, 0, 0.5, 1}, {0.4, 0, 1.5, 3}, {3, 0, 3, 8}, {3, -100, 3, 8}} {
		b := newBench()
		b.run(5, still)
		b.run(10, tumbling)
		for end := b.now + c.gap; b.now < end; {
			b.next(tumbling)
		}
		b.now += c.clockStep
		b.run(2, tumbling)
		b.expectWithin(t, c.tilt, c.total)
		if counted := b.Gaps > 0; counted != (c.gap > longGap) {
			t.Errorf("%+v: %d gaps", c, b.Gaps)
		}
	}
}

func TestBadSamplesCostOnlyThemselves(t *testing.T) {
	b := newBench()
	if b.Update(body.IMU{}, Unknown) {
		t.Error("started from a chip that reads all zeros")
	}
	b.run(5, still)
	b.run(10, tumbling)
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1e300, 1e8} {
		for field := range 3 {
			sample := b.next(tumbling)
			*[]*float64{&sample.Gyro.X, &sample.Accel.Y, &sample.Mag.Z}[field] = bad
			if used := b.Update(sample, Unknown); used != (field == 2) {
				t.Errorf("%v in field %d: used is %v", bad, field, used)
			}
			b.run(0.1, tumbling)
		}
	}
	b.expectWithin(t, 0.5, 1.5)
	if b.run(2, tumbling); b.Compass.Calm < calmAfter {
		t.Fatalf("the magnetometer is still refused: %+v", b.Compass)
	}
}

func TestOutputIsAlwaysAUnitQuaternion(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	values := []float64{0, 0, 0, 1e-320, 1e-170, 1, -9.81, 150, -4000, 1e200, math.NaN()}
	pick := func() body.Vec3 {
		return body.Vec3{X: values[r.IntN(len(values))], Y: values[r.IntN(len(values))], Z: values[r.IntN(len(values))]}
	}
	for range 100 {
		var f Filter
		var now time.Duration
		for range 300 {
			now += []time.Duration{0, 1, 1e6, 9e8, 9e8, 2e9, -1e6}[r.IntN(7)]
			f.Update(body.IMU{Gyro: pick(), Accel: pick(), Mag: pick(), MagFresh: true, Time: now}, Motion(r.IntN(3)))
			q := f.Attitude().Orientation
			if length := math.Hypot(q.W, vector{q.X, q.Y, q.Z}.Length()); !(math.Abs(length-1) < 1e-9) {
				t.Fatalf("got %+v from %+v", q, f)
			}
		}
	}
}
