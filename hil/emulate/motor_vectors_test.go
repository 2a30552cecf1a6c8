package emulate

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"os"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

type motorVector struct {
	Name, Request, Reply string
	Args                 struct {
		Encoders   []int64 `json:"encoders_before"`
		SentBefore string  `json:"sent_before"`
		PolledFor  int     `json:"polled_e_every_100ms_for_ms"`
	}
	After struct {
		Moving           *int
		Target, PWM, PID []float64
	} `json:"firmware_state_after"`
}

func motorVectors(t testing.TB, protocol string) (vectors []motorVector) {
	data, err := os.ReadFile("../../drivers/motor/testdata/vectors.json")
	var file map[string]json.RawMessage
	if err = errors.Join(err, json.Unmarshal(data, &file), json.Unmarshal(file[protocol], &vectors)); err != nil {
		t.Fatal(err)
	}
	return vectors
}

// check sends the request a byte at a time. A vector of a corrupt reply is a
// sound one with its last bit flipped.
func (v motorVector) check(t *testing.T, now time.Duration, d SerialDevice) {
	t.Helper()
	request, _ := hex.DecodeString(v.Request)
	var reply []byte
	for _, b := range request {
		reply = append(reply, d.Receive(now, []byte{b})...)
	}
	if (v.Name == "bad_crc" || v.Name == "bad_checksum") && len(reply) > 0 {
		reply[len(reply)-1] ^= 1
	}
	if got := hex.EncodeToString(reply); got != v.Reply {
		t.Errorf("%s: replied %s, want %s", v.Name, got, v.Reply)
	}
}

// testMotors count one step a radian, so that shafts can be read in the vectors' units.
func testMotors(ids ...int) (motors []Motor) {
	for _, id := range ids {
		motors = append(motors, Motor{ID: id, CountsPerTurn: 2 * math.Pi, Shaft: physics.NewShaft(1e6)})
	}
	return motors
}

// spinAt has a shaft at a position and a steady speed one second from the start.
func spinAt(s *physics.Shaft, position, speed float64) {
	s.Drive(physics.Drive{Kind: physics.BySpeed, Speed: speed})
	s.Advance(time.Second)
	s.MoveTo(position)
}

func checkDrives(t *testing.T, name string, motors []Motor, want []float64) {
	t.Helper()
	for i, w := range want {
		d := motors[i].Shaft.State().Drive
		got := map[physics.DriveKind]float64{physics.BySpeed: d.Speed, physics.ByDuty: d.Duty, physics.ByPosition: d.Position + 2048}[d.Kind]
		if math.Abs(got-w) > 1e-4 {
			t.Errorf("%s: motor %d is driven %+v, want %g", name, i, d, w)
		}
	}
}

func TestRoboClawAgreesWithTheVectors(t *testing.T) {
	for _, v := range motorVectors(t, "roboclaw") {
		m := testMotors(1, 2)
		r := NewRoboClaw(0x80, m)
		r.volts = 30
		counts := func(m1, m2 int64) { r.channels[0].setCount(m1); r.channels[1].setCount(m2) }
		switch v.Name {
		case "get_serial_timeout":
			r.timeout = 5
		case "encoder_m1_real_status":
			spinAt(m[0].Shaft, 853, -1)
		case "encoder_m1_underflow":
			spinAt(m[0].Shaft, -5, -1)
		case "encoders_before_wrap", "reset_encoders":
			counts(-10, 1<<31-5)
		case "encoders_after_wrap":
			counts(1<<32+10, 1<<31+5)
		case "speed_m1_backward", "instant_speeds":
			spinAt(m[0].Shaft, 0, -1200)
			spinAt(m[1].Shaft, 0, 300)
		case "currents_negative":
			spinAt(m[0].Shaft, 0, 10)
			spinAt(m[1].Shaft, 0, 10)
			m[1].Shaft.Drive(physics.Drive{})
		case "status_32bit":
			r.Status = 1<<19 | 1
		case "status_16bit_old_firmware":
			r.Status, r.OldFirmware = 1, true
		}
		v.check(t, time.Second, r)
		checkDrives(t, v.Name, m, map[string][]float64{
			"duty_mixed_signs": {0.5, -1}, "speed_negative": {12000, -12000}, "speed_accel": {-1, 3000},
			"speed_distance": {-2000, 2000}, "speed_accel_distance_deadman": {4000, -4000},
		}[v.Name])
		if v.Name == "set_serial_timeout" && r.timeout != 5 || v.Name == "reset_encoders" && r.channels[1].count() != 0 {
			t.Errorf("%s had no effect", v.Name)
		}
	}
}

func TestDynamixelAgreesWithTheVectors(t *testing.T) {
	for _, v := range motorVectors(t, "dynamixel2") {
		m := testMotors(1, 2)
		first, second := NewDynamixel(m[0]), NewDynamixel(m[1])
		powered := func(mode byte) {
			for _, d := range []*Dynamixel{first, second} {
				d.table[xOperatingMode], d.table[xTorqueEnable] = mode, 1
			}
		}
		spinAt(m[0].Shaft, 166-2048, 0)
		spinAt(m[1].Shaft, 2079-2048, 0)
		switch v.Name {
		case "write_goal_position", "sync_write", "eeprom_write_under_torque":
			powered(3)
		case "write_goal_velocity_negative", "sync_write_velocity_negative":
			powered(1)
		case "request_needs_stuffing", "sync_write_needs_stuffing":
			powered(4)
		case "bus_watchdog_tripped", "goal_refused_after_watchdog":
			powered(1)
			first.table[xBusWatchdog] = 10
		case "alert_bit_with_valid_data":
			first.table[xHardwareError] = 32
		case "reply_needs_stuffing":
			m[0].Shaft.MoveTo(-131073 - 2048)
		case "sync_read_stuffing_across_fields":
			for i, at := range [][2]float64{{253, -50}, {-3, 50}} {
				m[i].Shaft = physics.NewShaft(1e6)
				spinAt(m[i].Shaft, at[0]-2048, at[1]*xStepsPerUnit)
			}
			first.shaft, second.shaft = m[0].Shaft, m[1].Shaft
		}
		v.check(t, time.Second, Chain{second, first})
		checkDrives(t, v.Name, m, map[string][]float64{
			"write_goal_position": {512}, "sync_write": {150, 170}, "request_needs_stuffing": {-131073}, "sync_write_needs_stuffing": {-131073, 170},
			"write_goal_velocity_negative": {-100 * xStepsPerUnit}, "sync_write_velocity_negative": {100 * xStepsPerUnit, -100 * xStepsPerUnit},
		}[v.Name])
	}
}

func TestFeetechAgreesWithTheVectors(t *testing.T) {
	for _, v := range motorVectors(t, "feetech_sts") {
		m, now := testMotors(1, 2, 3, 4), time.Second
		if v.Name == "sync_write_wheels" {
			m = testMotors(7, 8, 9)
		}
		chain := chainOf(m, NewFeetech)
		first, second := chain[0].(*Feetech), chain[1].(*Feetech)
		switch v.Name {
		case "read_position", "bad_checksum":
			m[0].Shaft.MoveTo(1304 - 2048)
		case "reset_turns":
			m[0].Shaft.MoveTo(4096)
		case "checksum_is_ff":
			m[0].Shaft.MoveTo(251 - 2048)
		case "position_speed_before_wrap":
			spinAt(m[0].Shaft, 3-2048, -500)
		case "position_speed_after_wrap":
			spinAt(m[0].Shaft, -7-2048, -500)
		case "load_negative_with_overload_flag":
			spinAt(m[0].Shaft, 0, -500)
			m[0].Shaft.Stall(true)
			now += overloadAfter
		case "sync_read":
			m[1].Shaft.MoveTo(-1)
			first.volts, second.volts, second.table[stsTemperature] = 12.1, 11.9, 35
		case "wheel_speed_negative", "sync_write_wheels":
			for _, d := range chain {
				d.(*Feetech).table[stsRunMode], d.(*Feetech).table[stsTorqueSwitch] = 1, 1
			}
		case "write_goal_negative":
			first.putWord(stsMaxAngle, 0)
		}
		v.check(t, now, chain)
		checkDrives(t, v.Name, m, map[string][]float64{
			"write_goal": {2048}, "write_goal_negative": {-100}, "wheel_speed_negative": {-1000},
			"sync_write": {2048, 2048, 2048, 2048}, "sync_write_wheels": {-1500, 0, 1500},
		}[v.Name])
		if done, ok := map[string]bool{
			"reset_turns": first.count() == 2048, "unlock_eeprom": first.table[stsLock] == 0, "wheel_mode": first.table[stsRunMode] == 1,
			"torque_on": first.table[stsTorqueSwitch] == 1, "offset_negative": first.signed(stsOffset, 11) == -300,
		}[v.Name]; ok && !done {
			t.Errorf("%s had no effect", v.Name)
		}
	}
}

func TestArduinoAgreesWithTheVectors(t *testing.T) {
	for _, v := range motorVectors(t, "ros_arduino_bridge") {
		m := testMotors(1, 2)
		a := NewArduino(m)
		for i, count := range v.Args.Encoders {
			a.channels[i].setCount(count)
		}
		m[0].Shaft.Stall(true)
		m[1].Shaft.Stall(true)
		a.Receive(0, []byte(v.Args.SentBefore))
		var now time.Duration
		for range v.Args.PolledFor / 100 {
			now += 100 * time.Millisecond
			a.Receive(now, []byte("e\r"))
		}
		v.check(t, now, a)
		if moving := m[0].Shaft.State().Drive.Kind == physics.BySpeed; v.After.Moving != nil && moving != (*v.After.Moving == 1) {
			t.Errorf("%s: moving is %v", v.Name, moving)
		}
		if w := v.After.Target; w != nil {
			checkDrives(t, v.Name, m, []float64{w[0] / sketchFrame.Seconds(), w[1] / sketchFrame.Seconds()})
		}
		if w := v.After.PWM; w != nil {
			checkDrives(t, v.Name, m, []float64{w[0] / 255, w[1] / 255})
		}
		for i, gain := range v.After.PID {
			if float64([]int16{a.gains.p, a.gains.d, a.gains.i, a.gains.divisor}[i]) != gain {
				t.Errorf("%s: gains %v", v.Name, a.gains)
			}
		}
	}
}

// FuzzMotorRequests checks that no bytes from a host break an emulator.
func FuzzMotorRequests(f *testing.F) {
	for _, protocol := range []string{"roboclaw", "dynamixel2", "feetech_sts", "ros_arduino_bridge"} {
		for _, v := range motorVectors(f, protocol) {
			request, _ := hex.DecodeString(v.Request)
			f.Add(request)
		}
	}
	f.Fuzz(func(t *testing.T, request []byte) {
		// Sealed copies get past the checksums, which chance would not.
		body := request[:min(len(request), 250)]
		dynamixel := append([]byte{0xFF, 0xFF, 0xFD, 0, 1, byte(len(body) + 2), 0}, body...)
		feetech := append([]byte{0xFF, 0xFF, 1, byte(len(body) + 1)}, body...)
		crc := clawCRC(0, request)
		for _, e := range motorEmulators {
			m := testMotors(1, 2)
			d := e.New(m)
			for i, sent := range [][]byte{request, dynamixel, xCRC(dynamixel), feetech, {^byteSum(feetech[2:])}, request, {byte(crc >> 8), byte(crc)}} {
				d.Receive(time.Duration((i+1)/2)*time.Second, sent)
			}
			if d.Advance(time.Minute); math.IsNaN(m[0].Shaft.State().Position) {
				t.Fatalf("%s lost its shaft", e.Protocol)
			}
		}
	})
}
