package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/tap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// An IMU's read of two samples is an address, a register, the address again and 24 bytes, at 9 clocks each.
const (
	readSize   = 24
	readOnWire = (readSize + 3) * 9 * time.Second / 400_000
)

func measureCapture() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "bench-capture")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	plain, plainErr := megabytesOfAMinute(dir, false)
	captured, capturedErr := megabytesOfAMinute(dir, true)

	queue := wire.NewCapture(clock.NewReal().Now, "imu").Queue("imu")
	var lost uint64
	times := report.Medians(101, func() float64 { return timeRead(instantBuses{}) }, func() float64 {
		lost += queue.Drain(wire.Sink{Write: func([]byte) {}})
		return timeRead(tap.New(queue).Buses(instantBuses{}))
	})
	share := 100 * (times[1] - times[0]) / float64(readOnWire)
	return []report.Row{{
		Work: "A minute of that drive with `--capture`", Ours: fmt.Sprintf("%.1f MB", captured), Baseline: fmt.Sprintf("without: %.1f MB", plain),
		Result: fmt.Sprintf("%.2f×", captured/plain), Target: "at most 2×", Met: captured/plain <= 2,
	}, {
		Work: "A captured I2C read of 24 bytes, on a bus that takes no time", Ours: fmt.Sprintf("%.0f ns", times[1]), Baseline: fmt.Sprintf("without: %.0f ns", times[0]),
		Result: fmt.Sprintf("%.2f%% of its time at 400 kHz", share), Target: "under 1%", Met: share < 1 && lost == 0,
	}}, errors.Join(plainErr, capturedErr)
}

func megabytesOfAMinute(dir string, capture bool) (float64, error) {
	file, err := record(dir, run{duration: time.Minute, capture: capture})
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return 0, err
	}
	return float64(info.Size()) / 1e6, replay(file, nil)
}

type (
	instantBuses struct{ drivers.Buses }
	instantBus   struct{ i2c.Bus }
)

func (instantBuses) I2C(string) (i2c.Bus, error)   { return instantBus{}, nil }
func (instantBus) Tx(uint16, []byte, []byte) error { return nil }

// timeRead returns the nanoseconds that a read takes.
func timeRead(buses drivers.Buses) float64 {
	const reads = 1000
	bus, _ := buses.I2C("1") // these cannot fail
	register, into := []byte{0x74}, make([]byte, readSize)
	began := time.Now()
	for range reads {
		_ = bus.Tx(0x68, register, into)
	}
	return float64(time.Since(began)) / reads
}
