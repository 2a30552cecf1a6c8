package imucsv

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// sensorWords are what loggers call each sensor, the surest first, by the sensor's x column.
var sensorWords = map[int][]string{
	gx: strings.Fields("g gyro gyr gyroscope angularvelocity angularvel angvel angularrate rotationrate gyrorotation wrss omega as gy w"),
	ax: strings.Fields("a totalacceleration acc accel accl accelerometer acceleration arss ac linearacceleration linearaccel linacc"),
	mx: strings.Fields("m mag magn magnetometer magneticfield magfield magnetic compass h"),
}

// timeWords are what loggers call the time, the best first. A sample's own stamp is better
// than the time of its arrival, and a clock that several files share than one file's own.
var timeWords = strings.Fields(`t stamp stampsec stampsecs timestampsample secondselapsed epoch epoc chiptime sampletimefine
	time timestamp micros millis elapsed elapsedtime rtctime datetime timestampsincereboot uptime seconds secs sec ms us`)

var (
	// otherQuantity are words that make a heading something else than the sensor's reading.
	otherQuantity = strings.Fields("user free gravity bias b offset delta std var variance covariance earth world global")
	// processing are words that leave it the reading, though a plainer heading is preferred.
	processing = strings.Fields("raw cal calibrated uncalibrated filtered")

	bracketed = regexp.MustCompile(`[(\[]([^()\[\]]*)[)\]]?\s*$`)
	word      = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|[0-9]+`)
	// "¡ã" is a degree sign in GBK, as WitMotion's program saves it.
	symbols = strings.NewReplacer("°", "deg", "º", "deg", "¡ã", "deg", "µ", "u", "\u03bc", "u", "²", "2", "¹", "1")
)

// Each of these makes a heading's rank worse than any choice of words does.
const (
	prefixed    = 100 // as in imu_gx
	processed   = 200 // as in gx_raw
	byUnitAlone = 400 // as in "x-axis (deg/s)"
)

// heading is what the text above a column means.
type heading struct {
	column int // or -1
	unit   string
	rank   int  // of several for one column, the lowest is read
	own    bool // it is one of names, or time
}

var unknownHeading = heading{column: -1}

func words(text string) []string {
	found := word.FindAllString(symbols.Replace(text), -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

// squash keeps only letters and digits, so that "m/s²" and "m s^-2" are both ms2.
func squash(text string) string { return strings.Join(words(text), "") }

func parseHeading(cell string) heading {
	if len(cell) > maxHeading {
		return unknownHeading
	}
	var unit string
	if m := bracketed.FindStringSubmatch(cell); m != nil && !slices.Contains([]string{"0", "1", "2"}, m[1]) {
		cell, unit = strings.TrimSuffix(cell, m[0]), squash(m[1])
	}
	if column := slices.Index(names[:], strings.ToLower(strings.TrimSpace(cell))); column >= 0 {
		return heading{column: column, unit: unit, own: true}
	}
	all := words(cell)
	if hasAny(all, otherQuantity) {
		return unknownHeading
	}
	rank := 1
	if hasAny(all, processing) {
		all, rank = slices.DeleteFunc(all, func(w string) bool { return slices.Contains(processing, w) }), processed
	}
	for start := range all {
		h := parseName(strings.Join(all[start:], ""), unit, start > 0)
		if h.column >= 0 {
			if start > 0 && all[start] != "stamp" { // ROS always has a prefix there
				rank += prefixed
			}
			h.rank += rank
			h.own = strings.EqualFold(strings.TrimSpace(cell), "time")
			return h
		}
	}
	return unknownHeading
}

func hasAny(all, wanted []string) bool {
	return slices.ContainsFunc(all, func(w string) bool { return slices.Contains(wanted, w) })
}

// parseName takes a squashed name, which may hold a unit if the brackets gave none.
func parseName(name, unit string, hadPrefix bool) heading {
	name = strings.Replace(name, "axis", "", 1)
	for _, sensor := range sensors {
		for rank, called := range sensorWords[sensor] {
			if axis, inName, ok := axisOf(name, called, units[sensor]); ok {
				return heading{column: sensor + axis, unit: cmp.Or(unit, inName), rank: rank}
			}
		}
	}
	for rank, called := range timeWords {
		rest, ok := strings.CutPrefix(name, called)
		if !ok || rest != "" && units[t][rest] == 0 || hadPrefix && !strings.Contains(called, "stamp") && !strings.Contains(called, "time") {
			continue
		}
		if rest == "" && units[t][called] != 0 {
			rest = called // as in millis
		}
		return heading{column: t, unit: cmp.Or(unit, rest), rank: rank}
	}
	if axis := strings.Index("xyz", name); len(name) == 1 && axis >= 0 {
		for _, sensor := range sensors {
			if units[sensor][unit] != 0 {
				return heading{column: sensor + axis, unit: unit, rank: byUnitAlone}
			}
		}
	}
	return unknownHeading
}

// axisOf reads names of the forms gyro_x, gyro_x_dps, x_gyro, and gyro_rad[0].
func axisOf(name, called string, known map[string]float64) (axis int, unit string, ok bool) {
	isUnit := func(text string) bool { return text == "" || known[text] != 0 }
	for axis, letter := range []string{"x", "y", "z"} {
		if unit, ok := strings.CutPrefix(name, called+letter); ok && isUnit(unit) {
			return axis, unit, true
		}
		if unit, ok := strings.CutPrefix(name, letter+called); ok && isUnit(unit) && len(called) > 2 {
			return axis, unit, true
		}
		rest, ok := strings.CutPrefix(name, called)
		if !ok || len(called) <= 2 {
			continue
		}
		for _, end := range []string{letter, string(rune('0' + axis))} {
			// Without a unit, the digit may as well count sensors, or count axes from 1.
			if unit, ok := strings.CutSuffix(rest, end); ok && known[unit] != 0 {
				return axis, unit, true
			}
		}
	}
	return 0, "", false
}
