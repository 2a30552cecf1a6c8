package fusion

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// ordeal feeds a new filter spells of every kind of motion, field and fault, and shows it
// now and then. Unlike a bench, it makes the same samples on every CPU.
func ordeal(random *rand.Rand, show func(*Filter)) {
	noisy := func(v vector, step float64) body.Vec3 {
		v = v.PlusScaled(step, vector{float64(random.IntN(5) - 2), float64(random.IntN(5) - 2), float64(random.IntN(5) - 2)})
		return body.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
	var f Filter
	var now time.Duration
	f.Update(body.IMU{Accel: pick(random, body.Vec3{}, body.Vec3{Z: -9.81})}, Unknown)
	truth, offset := rotation{W: 1}, pick(random, vector{}, vector{0.004, -0.006, 0.005}, vector{0.1, 0, -0.2})
	for range 8 {
		rate := pick(random, vector{}, vector{}, vector{0, 0, 0.02}, vector{0, 0, 0.6}, vector{0.3, -0.2, 0.5}, vector{0, 0, 3})
		field := pick(random, earth, earth, vector{12e-6, 10e-6, -41e-6}, vector{0, 30e-6, -20e-6}, vector{50e-6, 0, -90e-6}, vector{})
		motion, shaking := pick(random, Unknown, Parked, Driving), pick(random, 0.01, 0.01, 0.3)
		period := pick(random, 10*time.Millisecond, 90*time.Millisecond)
		now += pick(random, 0, 0, 0, -period, -time.Second, 300*time.Millisecond, 2*time.Second)
		for i := range pick(random, 5, 60, 300, 900, 4000) {
			now, truth = now+period, truth.after(about(scaled(period.Seconds(), rate))).unit()
			f.Update(body.IMU{
				Gyro: noisy(rate.PlusScaled(1, offset), 0.001), Accel: noisy(truth.inverse().apply(gravity), shaking),
				Mag: noisy(truth.inverse().apply(field), float64(field.Largest()/400)), MagFresh: i%2 == 0,
				Clipped: random.IntN(3000) == 0, Time: now,
			}, motion)
			if i%64 == 0 {
				show(&f)
			}
		}
		f.Update(body.IMU{Gyro: body.Vec3{X: pick(random, math.NaN(), maxGyro)}, Time: now + 1}, motion)
		show(&f)
	}
}

// People's recordings lose the filter's state if this fails, so do not just change the checksum.
func TestRecordedStatesAreTheSameOnEveryCPUAndInEveryRelease(t *testing.T) {
	const format2 = 0x181e7398
	var sum uint32
	for seed := range uint64(16) {
		ordeal(rand.New(rand.NewPCG(seed, 0)), func(f *Filter) {
			state := reflect.ValueOf(f).Elem()
			sum = crc32.Update(sum, crc32.IEEETable, schema.Of(state.Type()).AppendBits(nil, state))
		})
	}
	if sum != format2 {
		t.Errorf("the states' checksum is %#08x, not %#08x, so existing recordings can no longer be read whole: "+
			`follow "Before you change the filter" in filter.go`, sum, uint32(format2))
	}
}
