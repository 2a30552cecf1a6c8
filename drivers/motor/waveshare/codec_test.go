package waveshare

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

type step struct {
	Send, Reply string
	PWM         []float64 `json:"pwm_of_255"`
	Target      []float64 `json:"target_mps"`
}

// vectors returns the steps of each of the makers' vectors.
func vectors(t testing.TB) map[string][]step {
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Vectors []struct {
			Name  string
			Steps []step
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	all := map[string][]step{}
	for _, v := range file.Vectors {
		all[v.Name] = v.Steps
	}
	return all
}

func decode(line string) (command map[string]float64) {
	if json.Unmarshal([]byte(line), &command) != nil {
		return nil
	}
	return command
}

func TestCommandsAreTheMakers(t *testing.T) {
	v := vectors(t)
	speed, pwm := v["ros_speed"][0], v["ros_speed"][2]
	for got, want := range map[string]step{
		string(appendSpeeds(nil, [2]float64(speed.Target))):                       speed,
		string(appendDuties(nil, [2]float64{pwm.PWM[0] / 255, pwm.PWM[1] / 255})): pwm,
		string(appendSpeeds(nil, [2]float64{})):                                   v["ros_speed"][3],
		strings.SplitAfter(stopLines, "\n")[1]:                                    v["general_duty_and_echo"][3],
		string(appendHeartbeat(nil, 300*time.Millisecond)):                        v["ros_T1_heartbeat"][0],
		echoOff:   v["general_heartbeat"][0],
		askReport: v["general_heartbeat"][4],
	} {
		if decode(got) == nil || !maps.Equal(decode(got), decode(want.Send)) || !strings.HasSuffix(got, "}\n") {
			t.Errorf("got %q, want %q", got, want.Send)
		}
	}
}

func TestNoValueIsSentThatTheFirmwareWouldIgnore(t *testing.T) {
	for got, want := range map[string][2]float64{
		string(appendSpeeds(nil, [2]float64{2.5, math.Inf(-1)})): {2, -2},
		string(appendSpeeds(nil, [2]float64{math.NaN(), 1e-9})):  {0, 0},
		string(appendDuties(nil, [2]float64{-7, math.NaN()})):    {-255, 0},
	} {
		if c := decode(got); len(c) != 3 || [2]float64{c["L"], c["R"]} != want {
			t.Errorf("got %q, want %v", got, want)
		}
	}
}

func TestNoFlippedBitTurnsAParkedRobotsCommandIntoMotion(t *testing.T) {
	for _, line := range [][]byte{appendSpeeds(nil, [2]float64{}), appendDuties(nil, [2]float64{})} {
		for bit := range 8 * len(line) {
			garbled := slices.Clone(line)
			garbled[bit/8] ^= 1 << (bit % 8)
			if c := decode(string(garbled)); float32(c["L"]) != 0 || float32(c["R"]) != 0 {
				t.Errorf("%q moves it", garbled)
			}
		}
	}
}

func reportIn(line string) (report, bool) {
	o := parseObject([]byte(line))
	return parseReport(&o)
}

// These came from the same firmware as the vectors, with module 1 (an arm).
const (
	rosWithArm = `{"T":1001,"L":0,"R":0,"ax":309.7903461,"ay":0.475212812,"az":237.7252453,"gx":1,"gy":-2,"gz":-1,"mx":0,"my":0,"mz":0,"odl":0,"odr":0,"v":1187,` +
		`"ab":0.001533981,"as":-0.001533981,"ae":1.569262346,"at":3.140058673,"torB":0,"torS":0,"torE":0,"torH":0}`
	generalWithArm = `{"T":1001,"L":0,"R":0,"r":0,"p":0,"y":0.475212812,"temp":41.5,"v":11.86999989,"x":309.7903461,"z":237.7252453,` +
		`"b":0.001533981,"s":-0.001533981,"e":1.569262346,"t":3.140058673,"torB":0,"torS":0,"torE":0,"torH":0}`
)

func TestReportsAreReadAsTheMakersMeanThem(t *testing.T) {
	v := vectors(t)
	fromGeneral := report{firmware: general, volts: 11.86999989, celsius: 41.5}
	for line, want := range map[string]report{
		v["general_feedback"][2].Reply:                   fromGeneral,
		"\xff{\"T\":1" + v["general_heartbeat"][4].Reply: fromGeneral,
		generalWithArm:             fromGeneral,
		v["ros_feedback"][2].Reply: {firmware: ros, volts: 11.87, centimetres: [2]int32{25, -38}},
		rosWithArm:                 {firmware: ros, volts: 11.87},
	} {
		if got, ok := reportIn(line); !ok || got != want {
			t.Errorf("%s: got %+v, %t", line, got, ok)
		}
	}
}

func TestOtherShapesAreNotTakenForReports(t *testing.T) {
	v := vectors(t)
	fromROS, fromGeneral := v["ros_feedback"][2].Reply, v["general_feedback"][2].Reply
	for name, line := range map[string]string{
		"an echo":            v["general_duty_and_echo"][0].Reply,
		"metres":             strings.Replace(fromROS, `"odl":25`, `"odl":0.25`, 1),
		"volts from ROS":     strings.Replace(fromROS, "1187", "11.87", 1),
		"rad/s from ROS":     strings.Replace(fromROS, "940", "1.0003", 1),
		"0.01 V and angles":  strings.Replace(fromGeneral, "11.86999989", "1187", 1),
		"one odometer":       strings.Replace(fromROS, "odr", "odp", 1),
		"a key that doubles": strings.Replace(fromROS, `"mz"`, `"gz"`, 1),
		"no end":             strings.Replace(fromROS, "7}", "", 1),
	} {
		if r, ok := reportIn(line); ok {
			t.Errorf("%s: %s gives %+v", name, line, r)
		}
	}
}

func TestTheROSFirmwaresIMUHasTheMakersScales(t *testing.T) {
	var m imu
	o := parseObject([]byte(vectors(t)["ros_feedback"][2].Reply))
	m.takeROS(&o)
	near(t, "the acceleration", m.samples[0].Accel, body.Vec3{X: 0.1437, Y: -0.4070, Z: 9.8067}, 1e-4)
	near(t, "the rate of turn", m.samples[0].Gyro, body.Vec3{X: 0.0053, Y: -0.0074, Z: 1.0004}, 1e-4)
}

func near(t *testing.T, what string, got, want body.Vec3, tolerance float64) {
	t.Helper()
	if !(max(math.Abs(got.X-want.X), math.Abs(got.Y-want.Y), math.Abs(got.Z-want.Z)) <= tolerance) {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

func FuzzLines(f *testing.F) {
	for _, steps := range vectors(f) {
		for _, s := range steps {
			f.Add([]byte(s.Reply))
		}
	}
	f.Add([]byte(rosWithArm + "\n[StepNum: 1 ] - {\"T\":900,\"main\":3}\n{\"T\":1002,\"ax\":1,\"ay\":1,\"az\":1,\"gx\":1,\"gy\":1,\"gz\":1}\n"))
	f.Fuzz(func(t *testing.T, said []byte) {
		if _, err := (waveshare{}).Probe(replying(string(said))); err != nil {
			t.Fatal(err)
		}
		for _, setup := range setups {
			_, _ = waveshare{}.Open(replying(string(said)), setup)
			b := newBoard(&wire{link: replying(string(said))}, setup, report{firmware: firmwareFor(setup.Joints[0].Joint)})
			_ = b.Write(stand)
			_ = b.refresh()
			sum := b.believed.volts + b.believed.celsius + b.believed.speeds[0] + b.believed.speeds[1]
			for _, s := range b.imu.samples {
				sum += s.Accel.X + s.Accel.Y + s.Accel.Z + s.Gyro.X + s.Gyro.Y + s.Gyro.Z
			}
			if !(math.Abs(sum) < 1e5) {
				t.Fatalf("believed %+v and %+v", b.believed, b.imu.samples)
			}
		}
	})
}
