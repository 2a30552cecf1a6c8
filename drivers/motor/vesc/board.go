package vesc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// board is one VESC, or one side of a dual board.
type board struct {
	wire    *wire
	address int
	keys    []string // of its joints
	wheel   *wheel   // nil if no joint is its motor
	servo   *servo   // likewise

	identity  identity
	garbage   []byte // the start of what came in place of its identity
	last      values
	restarted bool
	doubt     error // about a setting that it does not tell
}

func (b *board) named(err error) error {
	if err == nil {
		return nil
	}
	name := "VESC"
	if b.identity.hardware != "" {
		name = b.identity.String()
	}
	if b.address == onThePort {
		return fmt.Errorf("the %s: %w", name, err)
	}
	return fmt.Errorf("the %s at address %d: %w", name, b.address, err)
}

// identify learns what the board is, and takes its first reading.
func (b *board) identify() error {
	const shown = 24
	reply, err := b.wire.ask(b.address, askVersion, nil)
	if err != nil {
		b.garbage = slices.Clone(b.wire.received[:min(len(b.wire.received), shown)])
		return err
	}
	b.garbage = nil
	if b.identity, err = decodeIdentity(reply); err != nil {
		return err
	}
	b.last, err = b.readValues()
	return err
}

func (b *board) readValues() (values, error) {
	var mask [4]byte
	binary.BigEndian.PutUint32(mask[:], polled)
	reply, err := b.wire.ask(b.address, askValues, mask[:])
	if err != nil {
		return values{}, err
	}
	v, err := decodeValues(polled, reply)
	if err == nil && b.address != onThePort && v[fieldCANID] != noCANID && int(v[fieldCANID]) != b.address {
		return v, b.anothersReply()
	}
	return v, err
}

// anothersReply is for a reply that was held up on the CAN bus, and came out of turn.
func (b *board) anothersReply() error {
	protocol.MarkOutOfStep(b.wire.link)
	return protocol.ErrBadReply
}

// open checks that a board which has been identified is fit to drive.
func (b *board) open(setup protocol.Setup, s settings) error {
	if err := b.last.trouble(); err != nil {
		return err
	}
	switch err := b.checkApp(setup, s); {
	case errors.Is(err, errIgnored): // so will the requests that follow be
		b.doubt = fmt.Errorf("it does not tell its settings: in VESC Tool, make sure that Timeout is above 0 and at most %d ms, "+
			"and Timeout Brake Current at least %g A, or it may drive or coast on if cognet falls silent", setup.Watchdog.Milliseconds(), s.BrakeCurrent)
		return nil
	case err != nil:
		return err
	}
	if err := b.checkMotor(s); err != nil {
		return err
	}
	return b.readUptime()
}

func (b *board) checkMotor(s settings) error {
	if b.wheel == nil || b.wheel.Mode != protocol.Velocity {
		return nil
	}
	reply, err := b.wire.askIfKnown(b.address, askMotorConfig, nil)
	switch {
	case errors.Is(err, errIgnored):
		b.doubt = fmt.Errorf("it does not tell its motor settings: in VESC Tool, make sure that Minimum ERPM is at most %d", s.MinERPM)
		return nil
	case err != nil:
		return fmt.Errorf("reading its motor settings: %w", err)
	}
	return checkMinERPM(reply, s.MinERPM)
}

func (b *board) checkApp(setup protocol.Setup, s settings) error {
	reply, err := b.wire.askIfKnown(b.address, askAppConfig, nil)
	if err != nil {
		return fmt.Errorf("reading its app settings: %w", err)
	}
	app, err := decodeAppConfig(reply, b.last[fieldCANID])
	if err != nil {
		return err
	}
	if b.wheel != nil && !setup.AllowNoWatchdog {
		err = app.checkTimeout(setup.Watchdog, s.BrakeCurrent)
	}
	if b.servo != nil {
		err = errors.Join(err, app.checkServo())
	}
	return err
}

// readUptime finds out whether the count has just started afresh. Firmware before 5.03 does not say.
func (b *board) readUptime() error {
	const (
		fresh    = 10 * time.Second
		mask     = 1<<17 | 1<<21 // the CAN ID, without which an old firmware's reply would look like an echo, and the uptime
		uptimeAt = 5
	)
	reply, err := b.wire.askIfKnown(b.address, askSetupValues, binary.BigEndian.AppendUint32(nil, mask))
	if err != nil && !errors.Is(err, errIgnored) {
		return fmt.Errorf("reading its uptime: %w", err)
	}
	b.restarted = len(reply) >= uptimeAt+4 && time.Duration(binary.BigEndian.Uint32(reply[uptimeAt:]))*time.Millisecond < fresh
	return nil
}

// poll takes a reading into last.
func (b *board) poll() error {
	v, err := b.readValues()
	switch {
	case err != nil:
		return err
	case v[fieldCANID] != b.last[fieldCANID]:
		return b.anothersReply()
	case v[fieldTravel]-b.last[fieldTravel] < 0:
		return errors.New("it has restarted: check its battery and its cables")
	}
	b.last = v
	return v.trouble()
}
