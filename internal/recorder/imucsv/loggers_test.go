package imucsv

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// moment is what a level IMU reads at 100 Hz, in SI.
type moment struct {
	n                int
	t                float64
	gyro, accel, mag geometry.Vector
}

// turn rests, turns for 1.5 s and rests again. The rate is in °/s.
func turn(rate float64) []moment {
	random, yaw := rand.New(rand.NewPCG(1, 2)), 0.0
	noisy := func(v geometry.Vector, sigma float64) geometry.Vector {
		return v.PlusScaled(sigma, geometry.Vector{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()})
	}
	var all []moment
	for n := range 250 {
		var z float64
		if n >= 75 && n < 225 {
			z = rate * degree
		}
		yaw += z / 100
		field := geometry.Vector{16e-6 * math.Sin(yaw), 16e-6 * math.Cos(yaw), -41e-6}
		all = append(all, moment{n, float64(n) / 100, noisy(geometry.Vector{0, 0, z}, 0.002), noisy(geometry.Vector{0, 0, gravity}, 0.02), noisy(field, 2e-7)})
	}
	return all
}

// logOf writes a row for each moment, from a pattern with fields such as {deg/s}.
func logOf(moments []moment, header, pattern string) string {
	var b strings.Builder
	b.WriteString(header + "\n")
	separator := ","
	if strings.Contains(pattern, "\t") {
		separator = "\t"
	}
	var m moment
	var midnight int // in hundredths of a second
	three := func(v geometry.Vector, unit float64) string {
		return fmt.Sprintf("%.7g%s%.7g%[2]s%.7[4]g", v[0]/unit, separator, v[1]/unit, v[2]/unit)
	}
	zyx := func(v geometry.Vector) geometry.Vector { return geometry.Vector{v[2], v[1], v[0]} }
	fields := map[string]func() any{
		"s": func() any { return m.t }, "ms": func() any { return 10 * m.n }, "us": func() any { return 10_000 * m.n },
		"n": func() any { return m.n }, "ticks": func() any { return 100 * m.n },
		"wrapping us": func() any { return uint32(counter32 - 2_000_000 + 10_000*int64(m.n)) },
		"epoch ms":    func() any { return 1_700_000_000_000 + 10*int64(m.n) },
		"epoch ns":    func() any { return 1_700_000_000_000_000_000 + 10_000_000*int64(m.n) },
		"sec,nsec":    func() any { return fmt.Sprint(1_700_000_000+m.n/100, ",", m.n%100*10_000_000) },
		"clock": func() any {
			return fmt.Sprintf("%02d:%02d:%02d.%02d", midnight/360000, midnight/6000%60, midnight/100%60, midnight%100)
		},
		"iso":   func() any { return fmt.Sprintf("2025-03-09T07:48:%06.3f", m.t) },
		"chip":  func() any { return fmt.Sprintf("2025-3-9 7:48:%d:%d", m.n/100, m.n%100*10) },
		"rad/s": func() any { return three(m.gyro, 1) }, "deg/s": func() any { return three(m.gyro, degree) },
		"m/s2": func() any { return three(m.accel, 1) }, "g": func() any { return three(m.accel, gravity) },
		"mg": func() any { return three(m.accel, gravity/1000) }, "-g": func() any { return three(m.accel, -gravity) },
		"counts": func() any { return three(m.accel, gravity/4096) },
		"linear": func() any { return three(m.accel.Minus(geometry.Vector{0, 0, gravity}), 1) },
		"uT":     func() any { return three(m.mag, 1e-6) }, "a.u.": func() any { return three(m.mag, 44e-6) },
		"AK09916":   func() any { return three(geometry.Vector{m.mag[0], -m.mag[1], -m.mag[2]}, 1e-6) },
		"zyx rad/s": func() any { return three(zyx(m.gyro), 1) }, "zyx m/s2": func() any { return three(zyx(m.accel), 1) },
	}
	parts := strings.Split(strings.ReplaceAll(pattern, "}", "{"), "{")
	for _, m = range moments {
		midnight = (day*100 - 200 + m.n) % (day * 100)
		for i, part := range parts {
			if i%2 == 1 {
				part = fmt.Sprint(fields[part]())
			}
			b.WriteString(part)
		}
		b.WriteString("\n")
	}
	return b.String()
}

// xyz repeats a heading for each axis, which stands in for its *.
func xyz(heading, axes string) string {
	var cells []string
	for _, axis := range axes {
		cells = append(cells, strings.ReplaceAll(heading, "*", string(axis)))
	}
	return "," + strings.Join(cells, ",")
}

// expectMoments reads to the end, and returns the warnings. A nil want takes any rows.
func expectMoments(t *testing.T, r *Reader, want []moment, withMag bool) string {
	t.Helper()
	for n := 0; ; n++ {
		row, err := r.Read()
		if errors.Is(err, io.EOF) && n >= len(want) {
			return strings.Join(r.Warnings(true), "\n")
		} else if err != nil {
			t.Fatalf("row %d: %v", n, err)
		} else if want == nil {
			continue
		}
		m, mag := want[n], geometry.From(row.Mag)
		right := math.Abs(row.Time.Seconds()-m.t) < 1e-5 && geometry.From(row.Gyro).Minus(m.gyro).Length() < 1e-5 &&
			geometry.From(row.Accel).Minus(m.accel).Length() < 1e-4 && row.MagFresh == withMag && (!withMag || mag.Minus(m.mag).Length() < 7e-6)
		if !right {
			t.Fatalf("row %d is %+v, want %+v", n, row.IMU, m)
		}
	}
}

func TestLoggersAreReadAsTheyWrite(t *testing.T) {
	xio := xyz("Gyroscope * (deg/s)", "XYZ") + xyz("Accelerometer * (g)", "XYZ")
	wit := xyz("Acceleration *(g)", "XYZ") + xyz("Angular velocity *(°/s)", "XYZ") + xyz("Angle *(°)", "XYZ") + xyz("Magnetic field *(μt)", "XYZ")
	xsens := xyz("Acc_*", "XYZ") + xyz("FreeAcc_*", "XYZ") + xyz("Gyr_*", "XYZ") + xyz("Mag_*", "XYZ")
	artemis := "rtcDate,rtcTime,aX,aY,aZ,gX,gY,gZ,mX,mY,mZ,imu_degC,output_Hz,"
	ros := func(prefix string) string {
		return xyz(prefix+"orientation.*", "xyzw") + xyz(prefix+"angular_velocity.*", "xyz") + "," + prefix + "angular_velocity_covariance0" + xyz(prefix+"linear_acceleration.*", "xyz")
	}
	tabs := strings.NewReplacer(",", "\t").Replace
	nine := strings.Repeat(",0.0", 9)
	for name, c := range map[string]struct{ header, row string }{
		"NGIMU":              {"Time (s)" + xio + xyz("Magnetometer * (uT)", "XYZ") + ",Barometer (hPa)", "{s},{deg/s},{g},{uT},1013"},
		"x-IMU3":             {"Timestamp (us)" + xio, "{us},{deg/s},{g}"},
		"phyphox":            {`"Time (s)"` + xyz(`"Linear Acceleration * (m/s^2)"`, "xyz") + xyz(`"Acceleration * (m/s^2)"`, "xyz") + xyz(`"Gyroscope * (rad/s)"`, "xyz"), "{s},{linear},{m/s2},{rad/s}"},
		"Sensor Logger":      {"time,seconds_elapsed" + xyz("accelerometer_*", "zyx") + xyz("gravity_*", "zyx") + xyz("gyroscope_*", "zyx") + xyz("totalAcceleration_*", "zyx"), "{epoch ns},{s},0,0,0,9.8,0,0,{zyx rad/s},{zyx m/s2}"},
		"SensorLog":          {"loggingTime(txt),accelerometerTimestamp_sinceReboot(s)" + xyz("accelerometerAcceleration*(G)", "XYZ") + xyz("gyroRotation*(rad/s)", "XYZ") + xyz("motionUserAcceleration*(G)", "XYZ"), "{iso}+01:00,{s},{-g},{rad/s},0,0,0"},
		"WitMotion":          {"Time,Device name,Chip Time()" + wit, " 07:48:45.830,COM3,{chip},{g},{deg/s},0,0,0,{uT}"},
		"WitMotion's app":    {tabs("time,DeviceName,ChipTime()" + xyz("Acc*(g)", "XYZ") + xyz("As*(\xa1\xe3/s)", "XYZ") + xyz("H*(uT)", "XYZ")), tabs("{iso},HC-06,null,{g},{deg/s},{uT}")},
		"OpenLog Artemis":    {artemis, "01/01/2000,{clock},{mg},{deg/s},{AK09916},25,100,"},
		"the same, turned":   {artemis, "01/01/2000,{clock},{mg},{deg/s},{uT},25,100,"},
		"EuRoC":              {"#timestamp [ns]" + xyz("w_RS_S_* [rad s^-1]", "xyz") + xyz("a_RS_S_* [m s^-2]", "xyz"), "{epoch ns},{rad/s},{m/s2}"},
		"rostopic":           {"%time,field.header.seq,field.header.stamp,field.header.frame_id" + ros("field."), "{epoch ns},{n},0,imu,0,0,0,1,{rad/s},0,{m/s2}"},
		"bagpy":              {"Time,header.seq,header.stamp.secs,header.stamp.nsecs" + ros(""), "{n},{n},{sec,nsec},0,0,0,1,{rad/s},0,{m/s2}"},
		"PlotJuggler":        {"__time" + strings.ReplaceAll(ros("/imu/data/"), ".", "/"), "{s},0,0,0,1,{rad/s},0,{m/s2}"},
		"ros2 topic echo":    {"", "{sec,nsec},imu_link,0.0,0.0,0.0,1.0" + nine + ",{rad/s}" + nine + ",{m/s2}" + nine},
		"Xsens MT":           {"// General information:\n" + tabs("PacketCounter,SampleTimeFine"+xsens), tabs("{n},{ticks},{m/s2},0,0,0,{rad/s},{a.u.}")},
		"Xsens with no time": {"// Update Rate: 100.0Hz\n" + tabs("PacketCounter,SampleTimeFine"+xsens), tabs("{n},,{m/s2},0,0,0,{rad/s},{a.u.}")},
		"Xsens DOT":          {"sep=,\nDeviceTag:,Xsens DOT\nPacketCounter,SampleTimeFine" + xsens, "{n},{wrapping us},{m/s2},0,0,0,{deg/s},{a.u.},"},
		"MbientLab":          {"epoch (ms),time (-05:00),elapsed (s)" + xyz("*-axis (g)", "xyz") + xyz("*-axis (deg/s)", "xyz"), "{epoch ms},2025-03-09T07.48.45.830,{s},{g},{deg/s}"},
		"PX4":                {"timestamp" + xyz("gyro_rad[*]", "012") + ",gyro_integral_dt,accelerometer_timestamp_relative" + xyz("accelerometer_m_s2[*]", "012"), "{us},{rad/s},4000,0,{m/s2}"},
		"a sketch":           {"millis" + xyz("acc*_g", "XYZ") + xyz("gyro_*_dps", "xyz") + ",T", "{ms},{g},{deg/s},21.5"},
		"the Serial Monitor": {"10:00:00.000 -> time_ms" + xyz("Ac*_g", "XYZ") + xyz("Gy*_dps", "XYZ"), "{clock}0 -> {ms},{g},{deg/s}"},
		"a row of units":     {"time,ax,ay,az,gx,gy,gz\nms,g,g,g,°/s,°/s,°/s", "{ms},{g},{deg/s}"},
		"units in words":     {"time" + xyz("gyro_* (degrees per second)", "xyz") + xyz("acc_* (meters/s^2)", "xyz"), "{s},{deg/s},{m/s2}"},
		"ros2, unoriented":   {"", "{sec,nsec},_imu,nan,nan,nan,nan" + nine + ",{rad/s}" + nine + ",{m/s2}" + nine},
		"ours under a title": {"Has gyro_x gyro_y gyro_z of the rover\nand more\nt,gx,gy,gz,ax,ay,az", "{s},{rad/s},{m/s2}"},
		"ours and a stamp":   {"time,gx,gy,gz,ax,ay,az,stamp,hx,mag_y", "{s},{rad/s},{m/s2},{n},1,2"},
		"ours among others":  {"t,gx,gy,gz,ax,ay,az" + xyz("gyro_*_raw", "xyz") + xyz("acc_*", "xyz"), "{s},{rad/s},{m/s2},1,2,3,4,5,6"},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := NewReader(strings.NewReader(logOf(turn(45), c.header, c.row)))
			if err != nil {
				t.Fatal(err)
			}
			withMag := strings.Contains(c.row, "{uT}") || strings.Contains(c.row, "{a.u.}") || strings.Contains(c.row, "{AK")
			if warnings := expectMoments(t, r, turn(45), withMag); warnings != "" {
				t.Error(warnings)
			}
		})
	}
}

func TestAFolderWithAFileForEachSensorIsOneLog(t *testing.T) {
	type file struct{ header, row string }
	for name, files := range map[string]map[string]file{
		"phyphox": {
			"Accelerometer.csv":        {"Time (s)" + xyz("* (m/s^2)", "XYZ"), "{s},{m/s2}"},
			"Linear Accelerometer.csv": {"Time (s)" + xyz("* (m/s^2)", "XYZ"), "{s},{linear}"},
			"Gyroscope.csv":            {"Time (s)" + xyz("Gyroscope * (rad/s)", "xyz"), "{s},{rad/s}"},
			"Magnetometer.csv":         {"Time (s)" + xyz("Magnetic field * (µT)", "xyz"), "{s},{uT}"},
		},
		"Sensor Logger": {
			"Accelerometer.csv":         {"time,seconds_elapsed,z,y,x", "{epoch ns},{s},0,0,0"},
			"Gravity.csv":               {"time,seconds_elapsed,z,y,x", "{epoch ns},{s},9.8,0,0"},
			"TotalAcceleration.csv":     {"time,seconds_elapsed,z,y,x", "{epoch ns},{s},{zyx m/s2}"},
			"Gyroscope.csv":             {"time,seconds_elapsed,z,y,x", "{epoch ns},{s},{zyx rad/s}"},
			"GyroscopeUncalibrated.csv": {"time,seconds_elapsed,z,y,x", "{epoch ns},{s},1,1,1"},
			"Magnetometer.csv":          {"time,seconds_elapsed,x,y,z", "{epoch ns},{s},{uT}"},
			"Metadata.csv":              {"version,device name", "3,phone"},
		},
		"x-IMU3": {
			"Inertial.csv":           {"Timestamp (us)" + xyz("Gyroscope * (deg/s)", "XYZ") + xyz("Accelerometer * (g)", "XYZ"), "{us},{deg/s},{g}"},
			"Magnetometer.csv":       {"Timestamp (us)" + xyz("* (a.u.)", "XYZ"), "{us},{a.u.}"},
			"HighGAccelerometer.csv": {"Timestamp (us)" + xyz("* (g)", "XYZ"), "{us},0,0,3"},
			"EarthAcceleration.csv":  {"Timestamp (us)" + xyz("* (g)", "XYZ"), "{us},0,0,0"},
			"LinearAcceleration.csv": {"Timestamp (us)" + xyz("* (g)", "XYZ"), "{us},0,0,0"},
			"Quaternion.csv":         {"Timestamp (us),W,X,Y,Z", "{us},1,0,0,0"},
		},
		"MbientLab": {
			"MetaWear_Accelerometer_100.000Hz_1.4.4.csv": {"epoch (ms),elapsed (s)" + xyz("*-axis (g)", "xyz"), "{epoch ms},{s},{g}"},
			"MetaWear_Gyroscope_100.000Hz_1.4.4.csv":     {"epoch (ms),elapsed (s)" + xyz("*-axis (deg/s)", "xyz"), "{epoch ms},{s},{deg/s}"},
			"MetaWear_Magnetometer_25.000Hz_1.4.4.csv":   {"epoch (ms),elapsed (s)" + xyz("*-axis (uT)", "xyz"), "{epoch ms},{s},{uT}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for name, f := range files {
				if err := os.WriteFile(filepath.Join(folder, name), []byte(logOf(turn(45), f.header, f.row)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			r, err := Open(t.Context(), folder)
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			if warnings := expectMoments(t, r, turn(45), true); warnings != "" {
				t.Error(warnings)
			}
		})
	}
}
