package imucsv

import (
	"math"
	"slices"
	"strings"
)

const (
	degree  = math.Pi / 180
	gravity = 9.80665 // m/s²
)

// units converts to SI. It is keyed by the time's column or a sensor's x column, and
// then by the unit as squash leaves it.
var units = map[int]map[string]float64{
	t: spelt(map[string]float64{
		"s sec secs second seconds": 1, "ms msec millis milliseconds": 1e-3,
		"us usec micros microseconds": 1e-6, "ns nsec nanos nanoseconds": 1e-9,
	}),
	gx: spelt(map[string]float64{
		"rad rads rads1 radsec radps radianss radianssec radianssecond radianspersecond radpersec": 1, "mrads": 1e-3,
		"deg degs degs1 degsec degps dps ds degreess degreessec degreessecond degreespersecond degpersec": degree, "mdps": degree / 1000,
	}),
	ax: spelt(map[string]float64{"ms2 mss mps2 msec2 meterss2 metress2 meterssec2": 1, "g gs": gravity, "mg millig": gravity / 1000}),
	mx: spelt(map[string]float64{"t tesla": 1, "mt": 1e-3, "ut microtesla": 1e-6, "nt": 1e-9, "g ga gauss": 1e-4, "mg mgauss": 1e-7}),
}

// unitAdvice lists the usual units of each quantity.
var unitAdvice = map[int]string{t: "s, ms, us or ns", gx: "rad/s or deg/s", ax: "m/s², g or mg"}

func spelt(scales map[string]float64) map[string]float64 {
	each := map[string]float64{}
	for spellings, scale := range scales {
		for spelling := range strings.FieldsSeq(spellings) {
			each[spelling] = scale
		}
	}
	return each
}

// loggerUnits is what a program leaves unsaid in its headings.
type loggerUnits struct {
	marks             []string // squashed headings that give it away
	time, gyro, accel string   // units
	magTurned         bool     // the magnetometer's y and z are opposite to the gyro's
	accelReversed     bool     // it reads gravity as pointing down
}

var loggers = []loggerUnits{
	{marks: []string{"rtctime", "imudegc"}, gyro: "dps", accel: "mg", magTurned: true}, // OpenLog Artemis
	{marks: []string{"gyrorad0", "magnetometerga0"}, time: "us"},                       // PX4
	{marks: []string{"fieldheaderstamp"}, time: "ns", gyro: "rads", accel: "ms2"},      // rostopic echo -p
	{marks: []string{"accelerometeraccelerationxg"}, accelReversed: true},              // SensorLog, on iOS
}

func loggerOf(cells []string) loggerUnits {
	for _, l := range loggers {
		if slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(l.marks, squash(cell)) }) {
			return l
		}
	}
	return loggerUnits{}
}

// ros2Header names the columns of a sensor_msgs/Imu, which ros2 topic echo --csv does not.
var ros2Header = func() []string {
	nine := strings.Repeat(",", 9)
	return strings.Split("stamp.sec,stamp.nanosec,,,,,,"+nine+"gx (rad/s),gy (rad/s),gz (rad/s),"+nine+"ax (m/s²),ay (m/s²),az (m/s²)"+nine, ",")
}()
