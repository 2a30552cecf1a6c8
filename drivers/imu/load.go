package imu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxLoad leaves time for the gaps between transactions, and to catch up after a delay.
const maxLoad = 0.8

// BusLoad is the traffic that IMUs put on one I2C bus.
type BusLoad struct {
	Bus        string  // such as /dev/i2c-1
	Fraction   float64 // of the bus's time
	Arithmetic string  // how that comes about
}

// sharedBus keeps the IMUs on one bus from taking the same address, or more
// time than there is. It is filled from the config, and again as each is opened,
// because only then is it known what `chip: auto` costs.
type sharedBus struct {
	name  string
	speed int

	mu     sync.Mutex
	claims []busShare // by key
}

type busShare struct {
	key     string
	address uint16 // zero until a probe finds it
	plan    Plan
	poll    time.Duration
}

// pollEvery is never more often than the chip has a sample. Without a FIFO it is
// exactly that often.
func (p Plan) pollEvery(wanted time.Duration) time.Duration {
	period := time.Duration(float64(time.Second) / p.Rate)
	if p.FIFO == 0 {
		return period
	}
	return max(wanted, period)
}

// clocks counts what the device costs in a second. A byte takes 9 clocks, and a
// read 30 more for its addresses, register, starts and stop.
func (c busShare) clocks() (total float64, arithmetic string) {
	const perByte, perRead = 9, 30
	polls := float64(time.Second) / float64(c.plan.pollEvery(c.poll))
	perPoll := perRead
	for _, size := range c.plan.PollReads {
		perPoll += perRead + perByte*size
	}
	perSample := perByte * c.plan.SampleBytes
	return c.plan.Rate*float64(perSample) + polls*float64(perPoll),
		fmt.Sprintf("%s: %.4g samples × %d clocks + %.4g polls × %d clocks", c.key, c.plan.Rate, perSample, polls, perPoll)
}

func (b *sharedBus) load(claims []busShare) BusLoad {
	var total float64
	var parts []string
	for _, c := range claims {
		clocks, arithmetic := c.clocks()
		total, parts = total+clocks, append(parts, arithmetic)
	}
	fraction := total / float64(b.speed)
	return BusLoad{Bus: b.name, Fraction: fraction,
		Arithmetic: fmt.Sprintf("%s = %.0f clocks a second, %.0f%% of %d Hz", strings.Join(parts, " + "), total, 100*fraction, b.speed)}
}

// admit records a claim, or says which config key stands in its way and why.
func (b *sharedBus) admit(c busShare) (key string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	claims := slices.DeleteFunc(slices.Clone(b.claims), func(other busShare) bool { return other.key == c.key })
	for _, other := range claims {
		switch {
		case other.address == c.address && c.address == 0:
			return "address", fmt.Errorf("%s also probes %s for any IMU: give each its address", other.key, b.name)
		case other.address == c.address:
			return "address", fmt.Errorf("%s is also at 0x%02x on %s: move one to its other address, or to another bus", other.key, c.address, b.name)
		case other.plan.SecondAddress == c.plan.SecondAddress && c.plan.SecondAddress != 0:
			return "magnetometer", fmt.Errorf("this magnetometer and %s's would both answer at 0x%02x on %s: set magnetometer: false on one",
				other.key, c.plan.SecondAddress, b.name)
		}
	}
	if queued := c.plan.Rate * c.poll.Seconds(); c.plan.FIFO > 0 && queued > float64(c.plan.FIFO)/2 {
		return "poll", fmt.Errorf("%.0f samples arrive in %v, over half of the %d that the chip can queue: shorten poll, or lower the rate",
			queued, c.poll, c.plan.FIFO)
	}
	claims = append(claims, c)
	slices.SortFunc(claims, func(a, b busShare) int { return cmp.Compare(a.key, b.key) })
	if load := b.load(claims); load.Fraction > maxLoad {
		fix := "use another bus"
		if b.speed < 400_000 {
			fix = "run the bus at 400 kHz (on a Pi, dtparam=i2c_arm_baudrate=400000) and set bus_speed: 400000"
		}
		return "rate", fmt.Errorf("%s cannot carry this (%s, and %.0f%% is the most): lower the rate, or %s", b.name, load.Arithmetic, 100*maxLoad, fix)
	}
	b.claims = claims
	return "", nil
}

// reserved reports whether an address is another IMU's.
func (b *sharedBus) reserved(key string, address uint16) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.claims, func(c busShare) bool { return c.key != key && c.address == address })
}
