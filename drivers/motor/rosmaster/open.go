package rosmaster

import (
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// knownMajor is the series of firmware whose source the driver follows.
	knownMajor = 3
	// stockIntegralGain is that firmware's, as it is shipped.
	stockIntegralGain = 0.06
)

func (rosmaster) Open(link *protocol.Link, setup protocol.Setup) (protocol.Controller, error) {
	var s settings
	if err := protocol.DecodeSettings(setup, &s); err != nil {
		return nil, err
	}
	b := &board{wire: newWire(link), joints: setup.Joints, samples: make([]body.IMU, 0, maxSamples), replies: newReplyCheck(link)}
	if err := b.open(s); err != nil {
		return nil, named(err)
	}
	return b, nil
}

func (b *board) open(s settings) (err error) {
	if err := b.brakeAndBeHeard(); err != nil {
		return err
	}
	if b.car, err = b.identify(); err != nil {
		return err
	}
	if want, _ := carCalled(s.Car); want != b.car {
		return fmt.Errorf("it is set up for an %s, and the config is for an %s: set settings: {car: %s}, or store type %d with set_car_type of Yahboom's library",
			b.car.name, want.name, b.car.key, want.code)
	}
	if err := b.readGains(); err != nil {
		return err
	}
	if err := b.awaitSlowing(); err != nil {
		return err
	}
	return b.startReports()
}

// identify returns the type of car that the board is set up for, and changes nothing.
func (w *wire) identify() (car, error) {
	version, err := w.insist(askVersion)
	if err != nil {
		return car{}, fmt.Errorf("asking for its version: %w", err)
	}
	if version[0] != knownMajor {
		return car{}, refusal(fmt.Sprintf("its firmware is %d.%d, and only %d.x is known: flash it with Yahboom's firmware 3.5", version[0], version[1], knownMajor))
	}
	code, err := w.insist(askCarType)
	if err != nil {
		return car{}, fmt.Errorf("its firmware, %d.%d, does not say what car it is set up for (%w): check the cable, or flash it with Yahboom's firmware 3.5", version[0], version[1], err)
	}
	return carOfType(code[0])
}

// readGains reads M1's. The board can only be given one set for all of its motors.
// They only time the stall watch, so a board that does not tell is taken to have the stock ones.
func (b *board) readGains() error {
	data, err := b.insist(askGains)
	if protocol.Missed(err) {
		b.integralGain = stockIntegralGain
		return nil
	} else if err != nil {
		return fmt.Errorf("asking for its speed loop's gains: %w", err)
	}
	if b.integralGain = float64(littleEndian.Uint16(data[3:])) / 1000; b.integralGain == 0 {
		return refusal("its speed loop has no integral gain, so it cannot hold a speed: store the stock gains, 0.8, 0.06 and 0.5, with set_pid_param of Yahboom's library")
	}
	return nil
}

// startReports turns them on, and waits for the first counts.
func (b *board) startReports() error {
	silence := protocol.Retry(func() error {
		if err := b.reportsOn(); err != nil {
			return err
		}
		_, err := b.expect(funcCounts, reportPeriod)
		return err
	})
	if silence != nil && !protocol.Missed(silence) {
		return silence
	}
	data, err := b.measure()
	if err != nil {
		return fmt.Errorf("asking for its voltage: %w", err)
	}
	_, b.volts = decodeSpeed(data)
	switch {
	case silence == nil:
		return nil
	case haltsAt(b.volts):
		return fmt.Errorf("it has halted at %.1f V, as it does outside %.1f to %.1f V: charge the battery and switch it on, then press the board's RESET key", b.volts, lowestVolts, highestVolts)
	}
	return fmt.Errorf("it answers, but does not report its encoders (%w): check the cable, and press the board's RESET key", silence)
}
