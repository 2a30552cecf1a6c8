package emulate

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

// overloadAfter is how long a servo strains before it protects itself.
const overloadAfter = 2 * time.Second

// servoBody is what Dynamixel and Feetech servos have in common: a table of
// registers, and a shaft with an absolute encoder of 4096 steps.
type servoBody struct {
	table     [256]byte
	shaft     *physics.Shaft
	perRadian float64
	volts     float64
	heard     []byte // of a packet that is not yet whole
	place     int    // see turnTaker

	now, heardAt, bootedAt, easyAt time.Duration
}

func newServoBody(m Motor) servoBody {
	return servoBody{shaft: m.Shaft, perRadian: cmp.Or(m.CountsPerTurn, 4096) / (2 * math.Pi), volts: 12}
}

// SetSupply sets the servo's voltage.
func (s *servoBody) SetSupply(volts float64) { s.volts = volts }

// Register returns a byte of the control table. The line must be idle.
func (s *servoBody) Register(address byte) byte { return s.table[address] }

func (s *servoBody) turn() int { return s.place }

func (s *servoBody) word(address int) int { return int(binary.LittleEndian.Uint16(s.table[address:])) }

func (s *servoBody) long(address int) int {
	return int(int32(binary.LittleEndian.Uint32(s.table[address:])))
}

func (s *servoBody) putWord(address, v int) {
	binary.LittleEndian.PutUint16(s.table[address:], uint16(v))
}

func (s *servoBody) putLong(address, v int) {
	binary.LittleEndian.PutUint32(s.table[address:], uint32(v))
}

// steps is the shaft's angle over all its turns, with zero radians at 2048.
func (s *servoBody) steps() int { return int(math.Round(s.shaft.State().Sensed*s.perRadian)) + 2048 }

// seek sends the shaft to a number of steps, at so many a second.
func (s *servoBody) seek(steps int, speed float64) {
	state := s.shaft.State()
	goal := float64(steps-2048)/s.perRadian + state.Position - state.Sensed
	s.shaft.Drive(physics.Drive{Kind: physics.ByPosition, Position: goal, Speed: speed / s.perRadian})
}

func (s *servoBody) spin(stepsPerSecond float64) {
	s.shaft.Drive(physics.Drive{Kind: physics.BySpeed, Speed: stepsPerSecond / s.perRadian})
}

// advance moves the shaft on, and reports whether it has strained for too long.
func (s *servoBody) advance(now time.Duration) (overloaded bool) {
	s.shaft.Advance(now)
	if state := s.shaft.State(); !state.Stalled || !state.Driven {
		s.easyAt = now
	}
	s.now = now
	return now-s.easyAt >= overloadAfter
}

// hear adds to the packet being received, which a pause discards.
func (s *servoBody) hear(now time.Duration, request []byte) {
	if now-s.heardAt > 10*time.Millisecond {
		s.heard = s.heard[:0]
	}
	if s.heardAt = now; now >= s.bootedAt {
		s.heard = append(s.heard, request...)
	}
}

// load is in thousandths of full torque.
func (s *servoBody) load() int {
	switch state := s.shaft.State(); {
	case state.Driven && state.Stalled:
		return 850
	case state.Driven:
		return 120
	}
	return 0
}

// syncEntry finds a servo's data among the entries of a sync write.
func syncEntry(entries []byte, id byte, size int) ([]byte, bool) {
	for ; len(entries) > size; entries = entries[size+1:] {
		if entries[0] == id {
			return entries[1 : size+1], true
		}
	}
	return nil, false
}

// covering returns a test of whether a write takes in a register.
func covering(address, size int) func(register int) bool {
	return func(register int) bool { return address <= register && register < address+size }
}
