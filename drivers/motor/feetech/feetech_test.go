package feetech

import (
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
	"github.com/cognet-robot/cognet/drivers/motor/internal/vectors"
)

func TestFeetechDriverAgreesWithTheVectors(t *testing.T) {
	s := vectors.Servos{Framing: stsFraming}
	signed := func(v int32, bit int) []byte { return servo.LE16(int(toSigned(v, bit))) }
	position := func(r servo.Registers) any { return fromSigned(r.U16(stsPosition), 15) }
	motion := func(r servo.Registers) any { return []any{position(r), fromSigned(r.U16(stsSpeed), 15)} }
	goal := slices.Concat(signed(2048, 15), servo.LE16(0), signed(1000, 15))
	vectors.PlayAll(t, "feetech_sts", map[string]vectors.Play{
		"ping":                             s.Plain(servo.Ping, 0, nil, "0 "),
		"reset_turns":                      s.Plain(stsResetTurns, 0, nil, "0 "),
		"read_model":                       s.Read(stsModel, 2, 777, func(r servo.Registers) any { return r.U16(stsModel) }),
		"read_position":                    s.Read(stsPosition, 2, 1304, position),
		"checksum_is_ff":                   s.Read(stsPosition, 2, 251, position),
		"bad_checksum":                     s.Read(stsPosition, 2, protocol.ErrBadReply, position),
		"position_speed_before_wrap":       s.Read(stsPosition, 4, "[3 -500]", motion),
		"position_speed_after_wrap":        s.Read(stsPosition, 4, "[4089 -500]", motion),
		"load_negative_with_overload_flag": s.Read(60, 2, -850, func(r servo.Registers) any { return fromSigned(r.U16(60), 10) }),
		"write_goal":                       s.Write(0, []byte{stsGoalPosition}, goal),
		"write_goal_negative":              s.Write(0, []byte{stsAcceleration, 50}, signed(-100, 15), servo.LE16(0), signed(1000, 15)),
		"wheel_speed_negative":             s.Write(0, []byte{stsAcceleration, 50, 0, 0, 0, 0}, signed(-1000, 15)),
		"unlock_eeprom":                    s.Write(0, []byte{stsLock, 0}),
		"wheel_mode":                       s.Write(0, []byte{stsMode, stsModes[protocol.Velocity]}),
		"torque_on":                        s.Write(0, []byte{stsTorque, 1}),
		"offset_negative":                  s.Write(0, []byte{31}, signed(-300, 11)),
		"sync_write_wheels":                s.SyncWrite(stsGoalSpeed, 2, []byte{7}, signed(-1500, 15), []byte{8, 0, 0, 9}, signed(1500, 15)),
		"sync_read": s.SyncRead(stsPosition, 8, "[[2048 121 30] [2047 119 35]]", func(r servo.Registers) any {
			return []any{position(r), r.U8(stsVoltage), r.U8(stsTemperature)}
		}),
		"sync_write": {Do: func(l *protocol.Link) any {
			c := stsChain{link: l, bus: servo.NewBus(l, stsFraming)}
			for id := range byte(4) {
				c.servos = append(c.servos, stsServo{Servo: servo.Servo{Channel: protocol.Channel{Joint: protocol.Joint{Mode: protocol.Position}}, BusID: id + 1, High: 4095}, speedUnit: 1})
			}
			return c.Write(slices.Repeat([]protocol.Target{{Speed: 1000}}, 4))
		}, Want: "<nil>"},
	})
}

func TestAJointThatIsForcedTowardsALimitIsNotHeldBeyondIt(t *testing.T) {
	low, high := -0.1, 0.1 // 65 counts either side of the middle
	for _, direction := range []int32{1, -1} {
		s := stsServo{Servo: servo.New(protocol.Channel{Joint: protocol.Joint{CountsPerTurn: servo.Turn, Min: &low, Max: &high}})}
		s.goal, s.Present, s.speed, s.acceleration = servo.Middle, servo.Middle+40*direction, float64(2000*direction), 5000
		if got, want := s.restingPlace(0), servo.Middle+65*direction; got != want {
			t.Errorf("held at %d, want %d", got, want)
		}
	}
}

func TestEveryPositionOfAServoWithLimitsIsTakenWithinOneTurn(t *testing.T) {
	s := stsServo{limited: true}
	for _, c := range [][2]int32{{6144, 2048}, {2048, 2048}, {-2048, 2048}, {4100, 4100}, {-3, -3}} {
		state := servo.Registers{Data: make([]byte, stsTableSize)}
		copy(state.Data[stsPosition:], servo.LE16(int(toSigned(c[0], 15))))
		if s.observe(state); s.Present != c[1] {
			t.Errorf("%d was taken as %d, want %d", c[0], s.Present, c[1])
		}
	}
}

func FuzzFeetechReplies(f *testing.F) {
	vectors.Seed(f, "feetech_sts")
	vectors.FuzzServoReplies(f, stsFraming, func(data []byte) []byte { return stsAppendFrame(nil, 1, 0, data) })
}

func FuzzProbe(f *testing.F) { vectors.FuzzProbe(f, "feetech_sts", feetech{}) }
