package roboclaw

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/vectors"
)

func TestRoboClawDriverAgreesWithTheVectors(t *testing.T) {
	board := func(l *protocol.Link, mode protocol.Mode) *clawBoard {
		b := &clawBoard{link: l, address: 0x80}
		for i := range b.motors {
			b.motors[i].Mode, b.motors[i].index, b.motors[i].qpps = mode, i, 20000
		}
		return b
	}
	drive := func(mode protocol.Mode, targets ...protocol.Target) vectors.Play {
		return vectors.Play{Do: func(l *protocol.Link) any { return board(l, mode).drive(targets) }, Want: "<nil>"}
	}
	write := func(command byte, data ...byte) vectors.Play {
		return vectors.Play{Do: func(l *protocol.Link) any {
			b := board(l, protocol.Duty)
			return b.write(append(b.begin(command), data...))
		}, Want: "<nil>"}
	}
	read := func(command byte, size int, want string) vectors.Play {
		return vectors.Play{Do: func(l *protocol.Link) any {
			data, _ := board(l, protocol.Duty).read(command, size)
			return hex.EncodeToString(data)
		}, Want: want}
	}
	query := func(command byte, size int, want string) vectors.Play {
		return vectors.Play{Do: func(l *protocol.Link) any {
			b := board(l, protocol.Duty)
			err := b.query(clawQuery{command, size})
			return fmt.Sprintf("%gV %gA %gA [%s] %v", b.volts, b.motors[0].amps, b.motors[1].amps, b.fault, protocol.Missed(err))
		}, Want: want}
	}
	vectors.PlayAll(t, "roboclaw", map[string]vectors.Play{
		"duty_mixed_signs": drive(protocol.Duty, protocol.Target{Duty: 0.5}, protocol.Target{Duty: -1}),
		"duty_stop":        drive(protocol.Velocity, protocol.Target{}, protocol.Target{}),
		"speed_negative":   drive(protocol.Velocity, protocol.Target{Speed: 12000}, protocol.Target{Speed: -12000}),
		"speed_accel_distance_deadman": {Do: func(l *protocol.Link) any {
			b := board(l, protocol.Velocity)
			b.deadMan = 250 * time.Millisecond
			packet := b.motion(clawBoth, b.motors[:], []protocol.Target{{Speed: 4000}, {Speed: -4000}})
			copy(packet[2:], []byte{0, 0, 0x2E, 0xE0}) // the vector's acceleration; ours follows the tuning
			return b.write(packet)
		}, Want: "<nil>"},
		"set_serial_timeout": write(clawSetTimeout, 5),
		"reset_encoders":     write(20),
		"get_serial_timeout": read(clawTimeout, 1, "05"),
		"version":            {Do: func(l *protocol.Link) any { protocol.MarkOutOfStep(l); return board(l, protocol.Duty).resync() }, Want: "<nil>"},

		"encoder_m1_real_status": read(16, 5, "0000035582"),
		"encoder_m1_underflow":   read(16, 5, "fffffffb83"),
		"encoders_before_wrap":   read(clawEncoders, 8, "fffffff67ffffffb"),
		"encoders_after_wrap":    read(clawEncoders, 8, "0000000a80000005"),
		"speed_m1_backward":      read(18, 5, "fffffb5001"),
		"instant_speeds":         read(79, 8, "fffffb500000012c"),

		"main_battery":              query(clawBattery, 2, "30V 0A 0A [] false"),
		"currents_negative":         query(clawCurrents, 4, "0V 1.52A -0.25A [] false"),
		"status_32bit":              query(clawStatus, 4, "0V 0A 0A [e-stop, main battery low warning] false"),
		"status_16bit_old_firmware": query(clawStatus, 2, "0V 0A 0A [e-stop] false"),
		"bad_crc":                   query(clawBattery, 2, "0V 0A 0A [] true"),
	}, "speed_accel", "speed_distance")
}

func FuzzRoboClawReplies(f *testing.F) {
	vectors.Seed(f, "roboclaw")
	f.Fuzz(func(t *testing.T, received []byte) {
		request := []byte{0x80, clawVersion}
		if version, ok := clawFindVersion(request, received); ok && !bytes.Contains(received, clawSeal(slices.Concat(request, []byte(version+"\n\x00")))[2:]) {
			t.Fatalf("found version %q", version)
		}
		for _, q := range []clawQuery{{clawStatus, 2}, {clawStatus, 4}, {clawBattery, 2}, {clawCurrents, 4}} {
			request = []byte{0x80, q.command}
			if data, ok := clawFind(request, received, q.size); ok {
				if !bytes.Contains(received, clawSeal(slices.Concat(request, data))[2:]) {
					t.Fatalf("found %x without its CRC", data)
				}
				_ = new(clawBoard).note(q.command, data)
			}
		}
	})
}

func FuzzProbe(f *testing.F) { vectors.FuzzProbe(f, "roboclaw", roboClaw{}) }
