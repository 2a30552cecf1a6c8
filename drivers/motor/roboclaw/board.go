package roboclaw

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// clawBoard is one RoboClaw.
type clawBoard struct {
	link    *protocol.Link
	address byte
	motors  [2]clawMotor
	packet  [32]byte

	timeout   byte          // tenths of a second; zero on firmware that has none
	deadMan   time.Duration // without a timeout, how long each speed command lasts
	restarted bool
	slow      []clawQuery // read in turn, one a cycle
	turn      int

	status         uint32
	fault          string
	volts, celsius float64
}

// clawMotor is one channel. With no joint on it, its Mode is empty.
type clawMotor struct {
	protocol.Channel
	index   int
	qpps    float64 // counts/s at full power
	amps    float64
	tooFast bool
	untuned bool // it has the factory's velocity PID
}

type clawQuery struct {
	command byte
	size    int
}

func (b *clawBoard) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the RoboClaw at %#x: %w", b.address, err)
}

func (b *clawBoard) begin(command byte) []byte { return append(b.packet[:0], b.address, command) }

func (b *clawBoard) write(packet []byte) error {
	return b.link.Exchange(clawSeal(packet), 1, clawAcked)
}

func (b *clawBoard) resync() error {
	request := b.begin(clawVersion)
	return b.link.Resync(request, clawMaxVersion, func(received []byte) bool {
		_, ok := clawFindVersion(request, received)
		return ok
	})
}

func (b *clawBoard) read(command byte, size int) (data []byte, err error) {
	if err := b.resync(); err != nil {
		return nil, err
	}
	request := b.begin(command)
	err = b.link.Exchange(request, size+2, func(received []byte) (ok bool) {
		data, ok = clawFind(request, received, size)
		return ok
	})
	return data, err
}

func (b *clawBoard) insist(command byte, size int) (data []byte, err error) {
	err = protocol.Retry(func() (err error) {
		data, err = b.read(command, size)
		return err
	})
	return data, err
}

// stop cuts the power, because a speed of zero would trust the encoders.
func (b *clawBoard) stop() error { return b.write(append(b.begin(clawDuty+clawBoth), 0, 0, 0, 0)) }

func (b *clawBoard) open(setup protocol.Setup) error {
	if err := b.arm(setup); err != nil {
		return err
	}
	for i := range b.motors {
		m := &b.motors[i]
		if m.Mode != protocol.Velocity {
			continue
		}
		pid, err := b.insist(clawPID+byte(i), 16)
		if err != nil {
			return err
		}
		m.qpps = float64(binary.BigEndian.Uint32(pid[12:]))
		if m.qpps == 0 || binary.BigEndian.Uint32(pid) == 0 {
			return fmt.Errorf("its M%d (%s) has no velocity tuning: tune it in Motion Studio and write the settings, or use mode: duty", i+1, m.Key)
		}
		m.untuned = clawIsFactoryPID(pid)
	}
	status := clawQuery{clawStatus, 4}
	if _, err := b.insist(clawStatus, 4); protocol.Missed(err) {
		status.size = 2 // old firmware
	}
	b.slow = []clawQuery{status, {clawBattery, 2}, {clawCurrents, 4}}
	if _, err := b.insist(clawTemperature, 2); err == nil {
		b.slow = append(b.slow, clawQuery{clawTemperature, 2})
	}
	for _, q := range b.slow {
		if err := protocol.Retry(func() error { return b.query(q) }); err != nil {
			return err
		}
	}
	return nil
}

// arm sets the serial timeout or, where that cannot be done, has each speed command end by itself.
func (b *clawBoard) arm(setup protocol.Setup) error {
	want := byte(setup.Watchdog / (100 * time.Millisecond))
	has, err := b.insist(clawTimeout, 1)
	if protocol.Missed(err) {
		return b.useDeadMan(setup, "its firmware has no serial timeout")
	} else if err != nil {
		return err
	}
	restarted := has[0] != want
	for tries := 0; has[0] != want; tries++ {
		if tries == protocol.Attempts {
			return b.useDeadMan(setup, "its serial timeout could not be set")
		}
		// Some firmware obeys this without acknowledging it, so only the read-back counts.
		if err := b.write(append(b.begin(clawSetTimeout), want)); err != nil && !protocol.Missed(err) {
			return err
		}
		if has, err = b.insist(clawTimeout, 1); err != nil {
			return fmt.Errorf("reading back its serial timeout: %w", err)
		}
	}
	b.timeout, b.restarted = want, restarted
	return nil
}

func (b *clawBoard) useDeadMan(setup protocol.Setup, why string) error {
	b.deadMan = setup.Watchdog
	for _, m := range b.motors {
		if m.Mode == protocol.Duty && !setup.AllowNoWatchdog {
			return fmt.Errorf("%s, so %s would keep turning if the cable were pulled or the computer crashed: update the firmware, or set allow_no_watchdog: true", why, m.Key)
		}
	}
	return nil
}

func (b *clawBoard) query(q clawQuery) error {
	data, err := b.read(q.command, q.size)
	if err != nil {
		return err
	}
	return b.note(q.command, data)
}

func (b *clawBoard) note(command byte, data []byte) error {
	first := binary.BigEndian.Uint16(data)
	switch command {
	case clawBattery:
		b.volts = float64(first) / 10
	case clawTemperature:
		b.celsius = float64(int16(first)) / 10
	case clawCurrents:
		b.motors[0].amps, b.motors[1].amps = float64(int16(first))/100, float64(int16(binary.BigEndian.Uint16(data[2:])))/100
	case clawStatus:
		if status := clawStatusBits(data); status != b.status {
			b.status, b.fault = status, clawFlags.Describe(status)
		}
		if b.status&clawEStop != 0 { // as a loss, so that releasing it resumes nothing
			return errors.New("its e-stop input is active: release it")
		}
	}
	return nil
}

func (b *clawBoard) poll(readings []protocol.Reading) error {
	b.turn = (b.turn + 1) % len(b.slow)
	if err := b.query(b.slow[b.turn]); err != nil {
		return err
	}
	counts, err := b.read(clawEncoders, 8)
	if err != nil {
		return err
	}
	for i := range b.motors {
		m := &b.motors[i]
		if m.Mode == "" {
			continue
		}
		r := protocol.Reading{Count: int32(binary.BigEndian.Uint32(counts[4*i:])), Current: m.amps, Voltage: b.volts, Temperature: b.celsius, Fault: b.fault, Restarted: b.restarted, TopSpeed: m.qpps}
		if m.tooFast {
			r.Fault = cmp.Or(r.Fault, "a command above its tuned top speed (QPPS): lower max_speed")
		}
		if m.untuned {
			r.Fault = cmp.Or(r.Fault, "the factory's velocity PID and QPPS, which suit few motors: tune it in Motion Studio and write the settings")
		}
		readings[m.index] = r
	}
	if b.timeout == 0 {
		return nil
	}
	// This comes last, so that it shows that the counts are from before any restart.
	timeout, err := b.read(clawTimeout, 1)
	if err == nil && timeout[0] != b.timeout {
		return errors.New("it has restarted: check its power supply")
	}
	return err
}

func (b *clawBoard) drive(targets []protocol.Target) error {
	var wanted [2]protocol.Target
	for i := range b.motors {
		if m := &b.motors[i]; protocol.IsWheel(m.Mode) {
			wanted[i] = targets[m.index]
			m.tooFast = math.Round(math.Abs(wanted[i].Speed)) > m.qpps
		}
	}
	if wanted == [2]protocol.Target{} {
		return b.stop()
	}
	if (b.motors[0].Mode == protocol.Velocity) == (b.motors[1].Mode == protocol.Velocity) {
		return b.write(b.motion(clawBoth, b.motors[:], wanted[:]))
	}
	first := b.write(b.motion(0, b.motors[:1], wanted[:1]))
	return cmp.Or(first, b.write(b.motion(1, b.motors[1:], wanted[1:])))
}

// motion builds the command for M1, M2 or both, which are in the same mode.
func (b *clawBoard) motion(which byte, motors []clawMotor, targets []protocol.Target) []byte {
	be := binary.BigEndian
	if motors[0].Mode != protocol.Velocity {
		packet := b.begin(clawDuty + which)
		for _, t := range targets {
			packet = be.AppendUint16(packet, uint16(protocol.ToInt32(t.Duty*clawFullDuty)))
		}
		return packet
	}
	packet := b.begin(clawSpeed + which)
	if b.deadMan != 0 { // full speed in a tenth of a second: the limits that matter were applied above
		packet = be.AppendUint32(b.begin(clawSpeedFor+which), uint32(protocol.ToInt32(10*motors[0].qpps)))
	}
	for i, t := range targets {
		speed := geometry.Clamp(t.Speed, motors[i].qpps)
		packet = be.AppendUint32(packet, uint32(protocol.ToInt32(speed)))
		if b.deadMan != 0 {
			packet = be.AppendUint32(packet, uint32(protocol.ToInt32(math.Abs(speed)*b.deadMan.Seconds())))
		}
	}
	if b.deadMan != 0 {
		packet = append(packet, 1) // replace the move in progress
	}
	return packet
}
