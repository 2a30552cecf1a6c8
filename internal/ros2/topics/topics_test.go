package topics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	ranging "github.com/cognet-robot/cognet/types/range"
)

var nan = math.NaN()

func date(t time.Duration) time.Time { return time.Unix(1000, 0).Add(t) }

func one[T any](entity string, written time.Duration, value T) telemetry.Samples[T] {
	return telemetry.Samples[T]{entity: {Written: written, Value: value}}
}

// valuesOf returns the messages of one type that a frame gives.
func valuesOf[T any](m *Mapper, f telemetry.Frame) (values []T) {
	for _, message := range m.Map(f, date) {
		if value, ok := message.Value.(T); ok {
			values = append(values, value)
		}
	}
	return values
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestTheFirstSensorOfAKindHasTheUsualName(t *testing.T) {
	var names []string
	for _, topic := range New(telemetry.Robot{
		IMUs: []string{"main", "spare"}, Lidars: []telemetry.Sensor{{Key: "a"}, {Key: "rear-left"}, {Key: "rear_left"}},
		Cameras: []telemetry.Camera{{Key: "3d"}, {Key: "base"}},
	}).Topics() {
		names = append(names, topic.Name)
	}
	expect(t, "[/tf_static /imu /spare/imu /scan /rear_left_2/scan /rear_left/scan "+
		"/sensor_3d/image_raw/compressed /sensor_3d/camera_info /base_2/image_raw/compressed /base_2/camera_info]", names)
}

func TestAnyKeysGetLegalNamesOfTheirOwn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var keys []string
		for range 8 {
			key := make([]byte, 1+random.IntN(4))
			for i := range key {
				key[i] = "a2_-"[random.IntN(4)]
			}
			keys = append(keys, string(key))
		}
		slices.Sort(keys)
		keys = slices.Compact(keys)
		names, taken := legalNames(keys), map[string]bool{}
		for _, key := range keys {
			name := names[key]
			if name == "" || strings.ContainsAny(name[:1], "2_") || strings.Contains(name+"_link", "__") || strings.Contains(name, "-") || taken[name] {
				t.Fatalf("%q: %q", key, names)
			}
			taken[name] = true
		}
	}
}

func TestANamespaceIsLegalOrRefused(t *testing.T) {
	for given, want := range map[string]string{"": "", "/": "", "r1": "/r1", "/fleet/r_1/": "/fleet/r_1"} {
		if got, err := Namespace(given); got != want || err != nil {
			t.Errorf("%q: %q, %v", given, got, err)
		}
	}
	for _, given := range []string{"rover-1", "1st", "a//b", "a__b", "a b", "~a", strings.Repeat("a", maxNamespace+1)} {
		if got, err := Namespace(given); err == nil {
			t.Errorf("%q: %q", given, got)
		}
	}
}

func TestTheTwistIsInTheBodysFrameAndWaitsUntilItIsKnown(t *testing.T) {
	const ahead, left, turn = 0.3, -0.1, 1.0
	m, pose, count := New(telemetry.Robot{Wheeled: true}), body.Pose{Heading: 2.9}, 0
	for now := time.Millisecond; now <= 500*time.Millisecond; now += time.Millisecond { // the heading wraps on the way
		sin, cos := math.Sincos(pose.Heading)
		pose = body.Pose{X: pose.X + (ahead*cos-left*sin)/1000, Y: pose.Y + (ahead*sin+left*cos)/1000, Heading: math.Remainder(pose.Heading+turn/1000, 2*math.Pi)}
		if now%(20*time.Millisecond) != 0 {
			continue
		}
		for _, odom := range valuesOf[msg.Odometry](m, telemetry.Frame{Poses: one("self", now, pose)}) {
			count++
			expect(t, "0.300 -0.100 1.000", fmt.Sprintf("%.3f %.3f %.3f", odom.Twist.Linear.X, odom.Twist.Linear.Y, odom.Twist.Angular.Z))
		}
	}
	expect(t, "20", count)
	expect(t, "[]", m.Map(telemetry.Frame{Poses: one("self", time.Second, body.Pose{X: nan})}, date))
}

func TestAScanIsStampedAtItsFirstRayAndGivenOnce(t *testing.T) {
	m := New(telemetry.Robot{Lidars: []telemetry.Sensor{{Key: "lidar"}}})
	scan := ranging.Scan{AngleStep: 1.5, Ranges: []float64{2, math.Inf(1), nan, 0}, RangeMin: 0.5, Time: time.Second, TimeStep: -25 * time.Millisecond}
	give := func(written time.Duration) []msg.LaserScan {
		return valuesOf[msg.LaserScan](m, telemetry.Frame{Scans: one("lidar", written, scan)})
	}
	expect(t, "[{{{1001 0} lidar_link} 0 4.5 1.5 -0.025 0.1 0.5 100 [2 +Inf NaN NaN] []}]", give(2*time.Second))
	expect(t, "[]", give(3*time.Second))
	scan.Time = 0
	expect(t, "{1004 0}", give(4 * time.Second)[0].Header.Stamp)
	scan.Ranges = scan.Ranges[1:]
	expect(t, "1", len(give(5*time.Second))) // a user's lidar is not silenced by one turn with another count
}

func TestStampsNeverGoBackUnlessTheDateIsSet(t *testing.T) {
	m := New(telemetry.Robot{Wheeled: true, IMUs: []string{"imu"}, Joints: []string{"left"}, Receivers: []telemetry.Sensor{{Key: "gps"}}})
	count := func(now, slip time.Duration) int {
		return len(m.Map(telemetry.Frame{
			Poses: one("self", now, body.Pose{}), IMUs: one("imu", now, body.IMU{}), Joints: one("left", now, joint.State{}),
			Fixes: one("gps", now, gnss.Fix{}), Batteries: one("self", now, power.Battery{}),
		}, func(t time.Duration) time.Time { return date(t - slip) }))
	}
	const ms = time.Millisecond
	expect(t, "5 0 5 5", count(20*ms, 0), count(40*ms, 30*ms), count(60*ms, 30*ms), count(80*ms, time.Hour))
}

func TestAnArmsBaseIsGivenNoParent(t *testing.T) {
	static := New(telemetry.Robot{Cameras: []telemetry.Camera{{Key: "top"}}}).Static(date(0))
	var children []string
	for _, transform := range static.Value.(msg.TFMessage).Transforms {
		children = append(children, transform.ChildFrameID)
	}
	expect(t, "[top_link top_optical_frame]", children)
}

func TestOnlyTheMainIMUHasAnOrientationAndOnlyANewOne(t *testing.T) {
	m := New(telemetry.Robot{IMUs: []string{"main", "spare"}})
	imus := valuesOf[msg.IMU](m, telemetry.Frame{
		IMUs:      telemetry.Samples[body.IMU]{"main": {Written: 1}, "spare": {Written: 1}},
		Attitudes: one("self", 1, body.Attitude{Orientation: body.Quaternion{W: 0.8, Z: 0.6}}),
	})
	imus = append(imus, valuesOf[msg.IMU](m, telemetry.Frame{IMUs: one("main", 2, body.IMU{})})...)
	expect(t, "{0 0 0.6 0.8} 0 -1 -1", imus[0].Orientation, imus[0].OrientationCovariance[0], imus[1].OrientationCovariance[0], imus[2].OrientationCovariance[0])
}

func TestAJointWithoutAnEncoderOrANewReadingIsLeftOut(t *testing.T) {
	m := New(telemetry.Robot{Joints: []string{"left", "right"}})
	joints := telemetry.Samples[joint.State]{"right": {Written: time.Second, Value: joint.State{Position: 1, Velocity: 2}}, "blind": {}}
	expect(t, "[{{{1001 0} } [right] [1] [2] []}]", valuesOf[msg.JointState](m, telemetry.Frame{Joints: joints}))
	expect(t, "[]", m.Map(telemetry.Frame{}, date))
}

func TestWhatTheBatteryDoesNotTellIsNaN(t *testing.T) {
	m := New(telemetry.Robot{Meter: "pack"})
	read := func(written time.Duration, battery power.Battery, meters telemetry.Samples[power.Meter]) []any {
		state := valuesOf[msg.BatteryState](m, telemetry.Frame{Batteries: one("self", written, battery), Meters: meters})[0]
		return []any{state.Voltage, state.Percentage, state.Current}
	}
	expect(t, "[NaN NaN NaN]", read(1, power.Battery{Warning: "no voltage"}, nil))
	expect(t, "[12 NaN NaN]", read(2, power.Battery{Voltage: 12, Fraction: 0.5, Warning: "a guess"}, one("other", 2, power.Meter{Current: 1})))
	expect(t, "[12 0.5 -2]", read(3, power.Battery{Voltage: 12, Fraction: 0.5}, one("pack", 3, power.Meter{Current: 2})))
	expect(t, "[NaN NaN NaN]", read(2*time.Second, power.Battery{Voltage: nan, Fraction: nan}, nil))
}

func TestAFixSaysOnlyWhatTheReceiverDid(t *testing.T) {
	for want, fix := range map[string]gnss.Fix{
		"-1 NaN NaN [0 0 0 0 0 0 0 0 0] 0": {Quality: gnss.DeadReckoning, Latitude: 48},
		"0 48 NaN [0 0 0 0 0 0 0 0 0] 0":   {Fix: true, Quality: gnss.Plain, Latitude: 48, Altitude: 100, GeoidSeparation: nan, Accuracy: nan, VerticalAccuracy: nan},
		"2 48 145 [2 0 0 0 2 0 0 0 9] 1":   {Fix: true, Quality: gnss.RTKFixed, Latitude: 48, Altitude: 100, GeoidSeparation: 45, Accuracy: 2, VerticalAccuracy: 3},
	} {
		got := navSatFix(fix)
		expect(t, want, got.Status, got.Latitude, got.Altitude, got.PositionCovariance, got.PositionCovarianceType)
	}
}

func TestALensIsGivenOnlyForPicturesOfItsShape(t *testing.T) {
	lens := &camera.Lens{Width: 640, Height: 480, FX: 500, FY: 500, CX: 319.5, CY: 239.5}
	expect(t, "[125 0 79.5 0 0 125 59.5 0 0 0 1 0]", cameraInfo(lens, 160, 120).P)
	expect(t, "0 0 320", cameraInfo(lens, 320, 180).K[0], cameraInfo(nil, 320, 240).K[0], cameraInfo(nil, 320, 240).Width)
}
