package motor

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

type vector struct {
	Name           string
	Request, Reply hexBytes
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func loadVectors(t testing.TB, protocol string) (vectors []vector) {
	data, err := os.ReadFile("testdata/vectors.json")
	var file map[string]json.RawMessage
	if err = errors.Join(err, json.Unmarshal(data, &file), json.Unmarshal(file[protocol], &vectors)); err != nil {
		t.Fatal(err)
	}
	return vectors
}

// canned is a port that answers anything with one reply.
type canned struct {
	drivers.Port
	written, reply []byte
}

func (c *canned) Write(p []byte) (int, error) {
	c.written = append(c.written, p...)
	return len(p), nil
}

func (c *canned) Read(p []byte) (int, error) {
	n := copy(p, c.reply)
	c.reply = c.reply[n:]
	return n, nil
}

func (*canned) SetReadTimeout(time.Duration) error { return nil }
func (*canned) ResetInputBuffer() error            { return nil }

func cannedLink(reply []byte) (*Link, *canned) {
	port := &canned{reply: reply}
	return &Link{port: port, clock: clock.NewVirtual(), baud: 115200, timeout: defaultReplyTimeout}, port
}

// play has the driver make one vector's exchange, and says what it should make of the reply.
type play struct {
	do   func(*Link) any
	want string
}

func playVectors(t *testing.T, protocol string, plays map[string]play, neverSent ...string) {
	for _, v := range loadVectors(t, protocol) {
		p, ok := plays[v.Name]
		if !ok {
			if !slices.Contains(neverSent, v.Name) {
				t.Errorf("%s is not played", v.Name)
			}
			continue
		}
		link, port := cannedLink(v.Reply)
		if got := fmt.Sprint(p.do(link)); got != p.want || !bytes.Equal(port.written, v.Request) {
			t.Errorf("%s: sent %x and got %s, want %x and %s", v.Name, port.written, got, v.Request, p.want)
		}
	}
}

func TestRoboClawDriverAgreesWithTheVectors(t *testing.T) {
	board := func(l *Link, mode Mode) *clawBoard {
		b := &clawBoard{link: l, address: 0x80}
		for i := range b.motors {
			b.motors[i].Mode, b.motors[i].index, b.motors[i].qpps = mode, i, 20000
		}
		return b
	}
	drive := func(mode Mode, targets ...Target) play {
		return play{func(l *Link) any { return board(l, mode).drive(targets) }, "<nil>"}
	}
	write := func(command byte, data ...byte) play {
		return play{func(l *Link) any { b := board(l, Duty); return b.write(append(b.begin(command), data...)) }, "<nil>"}
	}
	read := func(command byte, size int, want string) play {
		return play{func(l *Link) any { data, _ := board(l, Duty).read(command, size); return hex.EncodeToString(data) }, want}
	}
	query := func(command byte, size int, want string) play {
		return play{func(l *Link) any {
			b := board(l, Duty)
			err := b.query(clawQuery{command, size})
			return fmt.Sprintf("%gV %gA %gA [%s] %v", b.volts, b.motors[0].amps, b.motors[1].amps, b.fault, missed(err))
		}, want}
	}
	playVectors(t, "roboclaw", map[string]play{
		"duty_mixed_signs": drive(Duty, Target{Duty: 0.5}, Target{Duty: -1}),
		"duty_stop":        drive(Velocity, Target{}, Target{}),
		"speed_negative":   drive(Velocity, Target{Speed: 12000}, Target{Speed: -12000}),
		"speed_accel_distance_deadman": {func(l *Link) any {
			b := board(l, Velocity)
			b.deadMan = 250 * ms
			packet := b.motion(clawBoth, b.motors[:], []Target{{Speed: 4000}, {Speed: -4000}})
			copy(packet[2:], []byte{0, 0, 0x2E, 0xE0}) // the vector's acceleration; ours follows the tuning
			return b.write(packet)
		}, "<nil>"},
		"set_serial_timeout": write(clawSetTimeout, 5),
		"reset_encoders":     write(20),
		"get_serial_timeout": read(clawTimeout, 1, "05"),
		"version":            {func(l *Link) any { l.fallBehind(); return board(l, Duty).resync() }, "<nil>"},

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

// servoPlays makes the exchanges that both families of servos have.
type servoPlays struct{ framing }

func (s servoPlays) plain(instruction byte, size int, params []byte, want string) play {
	return play{func(l *Link) any {
		bus, got := newServoBus(l, s.framing), "nothing"
		_ = l.Exchange(s.appendFrame(nil, 1, instruction, params), size, func(received []byte) bool {
			return bus.collect(received, []byte{1}, size, func(_ int, r servoReply) { got = fmt.Sprintf("%d %x", r.status, r.data) }) == 1
		})
		return got
	}, want}
}

func (s servoPlays) write(status byte, params ...[]byte) play {
	return s.plain(0x03, 0, slices.Concat(params...), fmt.Sprint(status, " "))
}

func (s servoPlays) read(address, size int, want any, decode func(registers) any) play {
	return play{func(l *Link) any {
		data, err := newServoBus(l, s.framing).ask(1, address, size)
		if err != nil {
			return err
		}
		return decode(registers{address, data})
	}, fmt.Sprint(want)}
}

func (s servoPlays) syncRead(address, size int, want string, decode func(registers) any) play {
	return play{func(l *Link) any {
		got := make([]any, 2)
		_, _ = newServoBus(l, s.framing).syncRead([]byte{1, 2}, address, size, func(i int, r servoReply) { got[i] = decode(registers{address, r.data}) })
		return got
	}, want}
}

func (s servoPlays) syncWrite(address, size int, entries ...[]byte) play {
	return play{func(l *Link) any {
		return newServoBus(l, s.framing).syncWrite(address, size, slices.Concat(entries...))
	}, "<nil>"}
}

func TestDynamixelDriverAgreesWithTheVectors(t *testing.T) {
	s, position := servoPlays{dxlFraming}, func(r registers) any { return r.i32(dxlPosition) }
	playVectors(t, "dynamixel2", map[string]play{
		"ping":                         s.plain(servoPing, 3, nil, "0 060426"),
		"reboot":                       s.plain(0x08, 0, nil, "0 "),
		"read_position":                s.read(dxlPosition, 4, 166, position),
		"reply_needs_stuffing":         s.read(dxlPosition, 4, -131073, position),
		"bad_crc":                      s.read(dxlPosition, 4, ErrBadReply, position),
		"bus_watchdog_tripped":         s.read(dxlWatchdog, 1, dxlTripped, func(r registers) any { return r.u8(dxlWatchdog) }),
		"alert_bit_with_valid_data":    s.read(dxlErrors, 1, "overload", func(r registers) any { return describe(dxlFlags, uint32(r.u8(dxlErrors))) }),
		"write_goal_position":          s.write(0, le16(dxlGoalPosition), le32(512)),
		"write_goal_velocity_negative": s.write(0, le16(dxlGoalSpeed), le32(-100)),
		"arm_bus_watchdog_200ms":       s.write(0, le16(dxlWatchdog), []byte{10}),
		"goal_refused_after_watchdog":  s.write(4, le16(dxlGoalSpeed), le32(150)),
		"eeprom_write_under_torque":    s.write(7, le16(dxlMode), []byte{dxlModes[Velocity]}),
		"request_needs_stuffing":       s.write(0, le16(dxlGoalPosition), le32(-131073)),
		"sync_read":                    s.syncRead(dxlPosition, 4, "[166 2079]", position),
		"sync_write":                   s.syncWrite(dxlGoalPosition, 4, []byte{1}, le32(150), []byte{2}, le32(170)),
		"sync_write_needs_stuffing":    s.syncWrite(dxlGoalPosition, 4, []byte{1}, le32(-131073), []byte{2}, le32(170)),
		"sync_read_stuffing_across_fields": s.syncRead(dxlSpeed, 8, "[[-50 253] [50 -3]]", func(r registers) any {
			return []int32{r.i32(dxlSpeed), r.i32(dxlPosition)}
		}),
		"sync_write_velocity_negative": {func(l *Link) any {
			c := dxlChain{bus: newServoBus(l, dxlFraming), servos: make([]dxlServo, 2)}
			for i := range c.servos {
				c.servos[i].id, c.servos[i].Mode, c.servos[i].speedLimit = byte(i+1), Velocity, 265
			}
			return c.Write([]Target{{Speed: 100 * dxlSpeedUnit}, {Speed: -100 * dxlSpeedUnit}})
		}, "<nil>"},
	})
}

func TestFeetechDriverAgreesWithTheVectors(t *testing.T) {
	s := servoPlays{stsFraming}
	signed := func(v int32, bit int) []byte { return le16(int(toSigned(v, bit))) }
	position := func(r registers) any { return fromSigned(r.u16(stsPosition), 15) }
	motion := func(r registers) any { return []any{position(r), fromSigned(r.u16(stsSpeed), 15)} }
	goal := slices.Concat(signed(2048, 15), le16(0), signed(1000, 15))
	playVectors(t, "feetech_sts", map[string]play{
		"ping":                             s.plain(servoPing, 0, nil, "0 "),
		"read_model":                       s.read(stsModel, 2, 777, func(r registers) any { return r.u16(stsModel) }),
		"read_position":                    s.read(stsPosition, 2, 1304, position),
		"checksum_is_ff":                   s.read(stsPosition, 2, 251, position),
		"bad_checksum":                     s.read(stsPosition, 2, ErrBadReply, position),
		"position_speed_before_wrap":       s.read(stsPosition, 4, "[3 -500]", motion),
		"position_speed_after_wrap":        s.read(stsPosition, 4, "[4089 -500]", motion),
		"load_negative_with_overload_flag": s.read(60, 2, -850, func(r registers) any { return fromSigned(r.u16(60), 10) }),
		"write_goal":                       s.write(0, []byte{stsGoalPosition}, goal),
		"write_goal_negative":              s.write(0, []byte{stsAcceleration, 50}, signed(-100, 15), le16(0), signed(1000, 15)),
		"wheel_speed_negative":             s.write(0, []byte{stsAcceleration, 50, 0, 0, 0, 0}, signed(-1000, 15)),
		"unlock_eeprom":                    s.write(0, []byte{stsLock, 0}),
		"wheel_mode":                       s.write(0, []byte{stsMode, stsModes[Velocity]}),
		"torque_on":                        s.write(0, []byte{stsTorque, 1}),
		"offset_negative":                  s.write(0, []byte{31}, signed(-300, 11)),
		"sync_write_wheels":                s.syncWrite(stsGoalSpeed, 2, []byte{7}, signed(-1500, 15), []byte{8, 0, 0, 9}, signed(1500, 15)),
		"sync_read": s.syncRead(stsPosition, 8, "[[2048 121 30] [2047 119 35]]", func(r registers) any {
			return []any{position(r), r.u8(stsVoltage), r.u8(stsTemperature)}
		}),
		"sync_write": {func(l *Link) any {
			c := stsChain{bus: newServoBus(l, stsFraming)}
			for id := range byte(4) {
				c.servos = append(c.servos, stsServo{servo: servo{Channel: Channel{Joint: Joint{Mode: Position}}, id: id + 1, high: 4095}, speedUnit: 1})
			}
			return c.Write(slices.Repeat([]Target{{Speed: 1000}}, 4))
		}, "<nil>"},
	})
}

func TestArduinoDriverAgreesWithTheVectors(t *testing.T) {
	board := func(l *Link) *sketch { return &sketch{link: l, joints: pair("arduino", Velocity).setup().Joints} }
	read := func(want string) play {
		return play{func(l *Link) any {
			r := make([]Reading, 2)
			err := board(l).Read(r)
			return fmt.Sprint(r[0].Count, r[1].Count, err)
		}, want + " <nil>"}
	}
	playVectors(t, "ros_arduino_bridge", map[string]play{
		"baud":                   {func(l *Link) any { l.fallBehind(); return board(l).resync() }, "<nil>"},
		"encoders":               read("1234 -56"),
		"encoders_int32_limits":  read("2147483647 -2147483648"),
		"still_moving_at_2000ms": read("0 0"),
		"auto_stopped_at_2100ms": read("0 0"),
		"speed_negative":         {func(l *Link) any { return board(l).Write([]Target{{Speed: 600}, {Speed: -600}}) }, "<nil>"},
		"stop":                   {func(l *Link) any { s := board(l); s.moving = true; return s.Write(make([]Target, 2)) }, "<nil>"},
		"raw_pwm_clamps":         {func(l *Link) any { return board(l).send('o', 300, -128) }, "<nil>"},
	}, "reset_then_read", "fraction_truncates", "missing_argument_is_zero", "pid", "unknown", "bare_cr", "lf_only_no_reply", "crlf_tolerated", "lf_before_cr", "last_letter_wins")
}
