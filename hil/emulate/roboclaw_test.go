package emulate

import (
	"encoding/binary"
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

func TestARoboClawsSpeedLoopRunsOnItsStoredTuning(t *testing.T) {
	write := func(r *RoboClaw, command byte, words ...uint32) {
		packet := []byte{0x80, command}
		for _, word := range words {
			packet = binary.BigEndian.AppendUint32(packet, word)
		}
		if reply := r.Receive(0, binary.BigEndian.AppendUint16(packet, clawCRC(0, packet))); len(reply) != 1 {
			t.Fatalf("command %d got %x", command, reply)
		}
	}
	for name, c := range map[string]struct {
		tuning []uint32 // D, P, I and QPPS; nil for that which suits the motor
		after  time.Duration
		want   float64 // counts/s, of the 400 asked
	}{
		"tuned, it is quick despite the dead band": {nil, 500 * time.Millisecond, 400},
		"with P alone it falls short":              {[]uint32{0, 2 * clawOne, 0, 1000}, 2 * time.Second, 1750.0 / 7.25},
		"too high a QPPS weakens it":               {[]uint32{0, 2 * clawOne, 0, 10000}, 2 * time.Second, 0},
		"I makes up the rest":                      {[]uint32{0, 2 * clawOne, clawOne / 10, 1000}, 2 * time.Second, 400},
	} {
		shaft := physics.NewShaft(1000)
		shaft.SetMechanics(physics.Mechanics{DeadBand: 0.1, Inertia: 100 * time.Millisecond})
		r := NewRoboClaw(0x80, []Motor{{ID: 1, CountsPerTurn: 2 * math.Pi, Shaft: shaft}})
		if c.tuning != nil {
			write(r, 28, c.tuning...)
		}
		write(r, 35, 400)
		if r.Advance(c.after); math.Abs(shaft.State().Velocity-c.want) > 1 {
			t.Errorf("%s: %g counts/s, want %g", name, shaft.State().Velocity, c.want)
		}
	}
}
