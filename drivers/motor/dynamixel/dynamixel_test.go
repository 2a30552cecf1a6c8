package dynamixel

import (
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
	"github.com/cognet-robot/cognet/drivers/motor/internal/vectors"
)

func TestDynamixelDriverAgreesWithTheVectors(t *testing.T) {
	s, position := vectors.Servos{Framing: dxlFraming}, func(r servo.Registers) any { return r.I32(dxlPosition) }
	vectors.PlayAll(t, "dynamixel2", map[string]vectors.Play{
		"ping":                         s.Plain(servo.Ping, 3, nil, "0 060426"),
		"reboot":                       s.Plain(0x08, 0, nil, "0 "),
		"read_position":                s.Read(dxlPosition, 4, 166, position),
		"reply_needs_stuffing":         s.Read(dxlPosition, 4, -131073, position),
		"bad_crc":                      s.Read(dxlPosition, 4, protocol.ErrBadReply, position),
		"bus_watchdog_tripped":         s.Read(dxlWatchdog, 1, dxlTripped, func(r servo.Registers) any { return r.U8(dxlWatchdog) }),
		"alert_bit_with_valid_data":    s.Read(dxlErrors, 1, "overload", func(r servo.Registers) any { return dxlFlags.Describe(uint32(r.U8(dxlErrors))) }),
		"write_goal_position":          s.Write(0, servo.LE16(dxlGoalPosition), servo.LE32(512)),
		"write_goal_velocity_negative": s.Write(0, servo.LE16(dxlGoalSpeed), servo.LE32(-100)),
		"arm_bus_watchdog_200ms":       s.Write(0, servo.LE16(dxlWatchdog), []byte{10}),
		"goal_refused_after_watchdog":  s.Write(4, servo.LE16(dxlGoalSpeed), servo.LE32(150)),
		"eeprom_write_under_torque":    s.Write(7, servo.LE16(dxlMode), []byte{dxlModes[protocol.Velocity]}),
		"request_needs_stuffing":       s.Write(0, servo.LE16(dxlGoalPosition), servo.LE32(-131073)),
		"sync_read":                    s.SyncRead(dxlPosition, 4, "[166 2079]", position),
		"sync_write":                   s.SyncWrite(dxlGoalPosition, 4, []byte{1}, servo.LE32(150), []byte{2}, servo.LE32(170)),
		"sync_write_needs_stuffing":    s.SyncWrite(dxlGoalPosition, 4, []byte{1}, servo.LE32(-131073), []byte{2}, servo.LE32(170)),
		"sync_read_stuffing_across_fields": s.SyncRead(dxlSpeed, 8, "[[-50 253] [50 -3]]", func(r servo.Registers) any {
			return []int32{r.I32(dxlSpeed), r.I32(dxlPosition)}
		}),
		"sync_write_velocity_negative": {Do: func(l *protocol.Link) any {
			c := dxlChain{bus: servo.NewBus(l, dxlFraming), servos: make([]dxlServo, 2)}
			for i := range c.servos {
				c.servos[i].BusID, c.servos[i].Mode, c.servos[i].speedLimit = byte(i+1), protocol.Velocity, 265
			}
			return c.Write([]protocol.Target{{Speed: 100 * dxlSpeedUnit}, {Speed: -100 * dxlSpeedUnit}})
		}, Want: "<nil>"},
	})
}

func FuzzDynamixelReplies(f *testing.F) {
	vectors.Seed(f, "dynamixel2")
	vectors.FuzzServoReplies(f, dxlFraming, func(data []byte) []byte { return dxlAppendFrame(nil, 1, dxlStatus, append([]byte{0}, data...)) })
}

func FuzzProbe(f *testing.F) { vectors.FuzzProbe(f, "dynamixel2", dynamixel{}) }
