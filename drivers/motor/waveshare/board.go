package waveshare

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const (
	// countsPerMetre is the firmware's unit of travel: a joint's count is a centimetre.
	countsPerMetre = 100
	// speedReports is how many reports a speed is the mean of. One holds only a count or two.
	speedReports = 4
	// loopGain is the ROS firmware's integral gain: the PWM that it adds for each metre that a wheel is behind.
	loopGain = 2000
)

var (
	errRestarted = errors.New("the Waveshare board has restarted, as it does when its supply sags: check its batteries")
	errSilent    = fmt.Errorf("%w from the Waveshare board, whose reports have ceased or cannot be read: check its batteries and its cable", protocol.ErrNoReply)
)

// board is an opened board. Joint 1 is its left side.
type board struct {
	wire    *wire
	setup   protocol.Setup
	request []byte
	imu     imu
	doubt   error // about its chassis
	driven  bool  // it has been told to move since it was opened

	received   report // the last, which may be garbled
	believed   report
	believedAt time.Duration
	speeds     [speedReports][2]float64
	reports    int  // how many have been believed, which wraps at speedReports
	imuDue     bool // a report has come since the IMU was last asked
	restarted  bool
}

func newBoard(w *wire, setup protocol.Setup, first report) *board {
	b := &board{wire: w, setup: setup, received: first, believed: first, believedAt: -time.Hour}
	b.believed.volts = 0 // until a second report agrees
	return b
}

// Doubt says what Open could not check.
func (b *board) Doubt() error { return b.doubt }

// Read implements protocol.Controller. It waits only for a report that is overdue,
// so that no stop waits for one.
func (b *board) Read(readings []protocol.Reading) error {
	if err := b.refresh(); err != nil {
		return err
	}
	for i, j := range b.setup.Joints {
		r := protocol.Reading{Count: b.believed.centimetres[j.ID-1], Voltage: b.believed.volts, Temperature: b.believed.celsius}
		for _, speeds := range b.speeds {
			r.Speed += speeds[j.ID-1] * countsPerMetre / speedReports
		}
		if j.Mode == protocol.Velocity {
			r.TopSpeed = topSpeed * countsPerMetre
		}
		readings[i] = r
	}
	return nil
}

// refresh takes in what has arrived, and fails unless the believed report is a recent one.
func (b *board) refresh() error {
	link := b.wire.link
	patience := firmwares[b.believed.firmware].interval + protocol.ReplyTimeout(link)
	var wait time.Duration
	if protocol.Now(link)-b.believedAt > patience {
		wait = protocol.ReplyTimeout(link)
	}
	heard, err := b.wire.listen(wait, b.take)
	switch {
	case err != nil:
		return err
	case b.restarted:
		return errRestarted
	case wait > 0 && !heard:
		return errSilent
	case b.imuDue && b.setup.WantsIMU && b.believed.firmware == general:
		b.imuDue = false
		return b.send(append(b.request[:0], askIMU...))
	}
	return nil
}

// take reports whether a line gave a report to believe.
func (b *board) take(line []byte) bool {
	// The first words of the ESP32's boot ROM, and the firmware's when it is ready.
	if bytes.HasPrefix(line, []byte("rst:0x")) || bytes.HasPrefix(line, []byte("UGV started")) {
		b.restarted = true
	}
	o := parseObject(line)
	if o.number("T") == imuReport && b.believed.firmware == general {
		b.imu.takeGeneral(&o)
	}
	r, ok := parseReport(&o)
	if !ok || r.firmware != b.believed.firmware {
		return false
	}
	// There is no checksum. The voltage changes only every 10 s, so a true one comes twice.
	before := b.received
	b.received = r
	if !follows(r, b.believed) && !follows(r, before) {
		return false
	}
	if r.volts != before.volts {
		r.volts = b.believed.volts
	}
	b.believed, b.believedAt, b.imuDue = r, protocol.Now(b.wire.link), true
	b.speeds[b.reports], b.reports = r.speeds, (b.reports+1)%speedReports
	if r.firmware == ros {
		b.imu.takeROS(&o)
	}
	return true
}

// follows reports whether the wheels can have gone from one report's counts to the next one's.
func follows(next, last report) bool {
	reach := topSpeed * countsPerMetre * firmwares[ros].interval.Seconds()
	for side, count := range next.centimetres {
		if math.Abs(float64(count)-float64(last.centimetres[side])) > reach {
			return false
		}
	}
	return true
}

// Write implements protocol.Controller. The heartbeat's length cannot be read back,
// and is 3 s after a restart, so it goes ahead of every command to move.
//
// The speed loop stays off until the first such command. It may hold the power of a stall or
// of a stop at speed, which at zero speed it would apply as soon as a wheel was nudged.
func (b *board) Write(targets []protocol.Target) error {
	var speeds, duties [2]float64
	for i, j := range b.setup.Joints {
		speeds[j.ID-1], duties[j.ID-1] = targets[i].Speed/countsPerMetre, targets[i].Duty
	}
	lines := b.request[:0]
	if speeds != [2]float64{} || duties != [2]float64{} {
		lines, b.driven = appendHeartbeat(lines, b.setup.Watchdog), true
	}
	if b.setup.Joints[0].Mode == protocol.Velocity && b.driven {
		return b.send(appendSpeeds(lines, speeds))
	}
	return b.send(appendDuties(lines, duties))
}

// send keeps the buffer for the next request.
func (b *board) send(lines []byte) error {
	b.request = lines
	return b.wire.link.Send(lines)
}

// PowerRate implements protocol.AccumulatingLoop.
func (*board) PowerRate(shortfall, _ float64) float64 {
	return loopGain * shortfall / countsPerMetre / fullPWM
}

// Clears implements protocol.AccumulatingLoop. The firmware takes the power from
// a wheel that is told to stand and does not count, though its loop keeps the sum.
func (*board) Clears(targets []protocol.Target) bool {
	for _, t := range targets {
		if t.Speed != 0 {
			return false
		}
	}
	return true
}
