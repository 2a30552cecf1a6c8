package imucsv

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

const (
	maxSeconds = 1e9 // from the first row; more would overflow a time.Duration
	day        = 24 * 60 * 60
	counter32  = 1 << 32 // where micros() and Xsens's clock start again
)

// clock is a column that holds the time.
type clock struct {
	heading
	at, nanosAt int // nanosAt is that of the second half of a ROS stamp, or -1

	scale       float64
	rows        int
	first, last float64 // s
	raw, carry  float64 // the last value as the file has it, and what its overflows add
}

var nanosHeading = regexp.MustCompile(`^(.*)(nanosec|nsecs?)$`)

func newClock(cells []string, at int, h heading) clock {
	stem, _, _ := strings.Cut(squash(cells[at]), "sec")
	c := clock{heading: h, at: at, nanosAt: -1}
	if at+1 < len(cells) {
		if m := nanosHeading.FindStringSubmatch(squash(cells[at+1])); m != nil && m[1] == stem {
			c.nanosAt, c.unit = at+1, "s"
		}
	}
	return c
}

// reading returns a clock's value in a row, in the file's unit or, for a time of day, in seconds.
func (f *table) reading(c clock, row line) (value float64, ofDay bool, err error) {
	if seconds, ok := parseTimeOfDay(row.cell(c.at)); ok {
		return seconds, true, nil
	}
	value, err = f.number(row.cell(c.at))
	if c.nanosAt >= 0 && err == nil {
		var nanos float64
		nanos, err = f.number(row.cell(c.nanosAt))
		value += nanos / 1e9
	}
	return value, false, err
}

// steps returns by how much a clock moves on between the rows ahead, where it does.
func (f *table) steps(c clock) (steps []float64, first float64, ofDay bool) {
	defer func(mark rune) { f.decimalMark = mark }(f.decimalMark) // only the rows themselves settle it
	last := math.NaN()
	for i, row := range f.ahead {
		value, isOfDay, _ := f.reading(c, row)
		if i == 0 {
			first, ofDay = value, isOfDay
		}
		if value > last {
			steps = append(steps, value-last)
		}
		last = value
	}
	return steps, first, ofDay
}

// chooseClock takes the best column that runs: loggers leave some of theirs empty or at zero.
func (f *table) chooseClock() error {
	most := -1
	for _, c := range f.header.clocks {
		steps, _, ofDay := f.steps(c)
		if len(steps) > most+most/2 {
			f.clock, most = c, len(steps)
		}
		if f.header.own && c.own && len(steps) > 0 && !ofDay {
			break
		}
	}
	switch {
	case most <= 0 && f.rate > 0:
		f.clock = clock{at: -1, scale: 1 / f.rate}
		return nil
	case most < 0:
		return errors.New(`no column is named t: add one with each row's time, or a line such as "# rate: 100 Hz" above the header`)
	}
	c := &f.clock
	f.header.index[t] = max(c.at, c.nanosAt)
	steps, first, ofDay := f.steps(*c)
	switch unit := cmp.Or(c.unit, f.header.logger.time); {
	case ofDay:
		c.scale = 1
	case unit == "":
		c.scale = f.guessTimeUnit(steps, first)
	case units[t][unit] == 0:
		return fmt.Errorf("the unit of %.40q is unknown: use %s", f.header.cells[c.at], unitAdvice[t])
	default:
		c.scale = units[t][unit]
	}
	return nil
}

// guessTimeUnit returns the unit in which the rows are as far apart as an IMU's samples are.
func (f *table) guessTimeUnit(steps []float64, first float64) float64 {
	name, step := f.header.cells[f.clock.at], median(steps)
	if squash(name) == "sampletimefine" {
		if step <= 1000 { // Xsens's MT sensors count at 10 kHz
			return 1e-4
		}
		f.header.logger.gyro = "dps" // its DOT counts microseconds, and gives degrees
		return 1e-6
	}
	for _, scale := range []float64{1e-3, 1e-6, 1e-9} {
		if since1970 := first * scale; since1970 > 1e9 && since1970 < 4e9 && step*scale > 1e-5 {
			return scale
		}
	}
	// A step of 1 may as well be a row's number, or a clock that shows whole seconds.
	if len(steps) < enoughRows || step <= 1 {
		return 1
	}
	for _, unit := range []string{"ms", "us", "ns"} {
		if seconds := step * units[t][unit]; seconds < slowestIMU.Seconds() {
			f.warn(`%.40q moves on by %.4g a row, too much for seconds, so it is read as %s, which makes %.4g Hz: name its unit, as in "t (%[3]s)"`, name, step, unit, 1/seconds)
			return units[t][unit]
		}
	}
	return 1
}

// timeOf returns the time of the next row, in seconds.
func (f *table) timeOf(row line) (float64, error) {
	c := &f.clock
	value, ofDay, err := float64(c.rows), false, error(nil)
	if c.at >= 0 {
		value, ofDay, err = f.reading(*c, row)
	}
	if err != nil {
		return 0, fmt.Errorf("t is %.40q: %w", row.cell(c.at), err)
	}
	period := float64(counter32)
	if ofDay {
		period = day
	}
	if c.raw < period && value >= 0 && c.raw-value > 0.99*period {
		c.carry += period
	}
	seconds := (value + c.carry) * c.scale
	if c.rows == 0 {
		c.first, c.last = seconds, seconds
	}
	switch elapsed := seconds - c.first; {
	case math.IsNaN(elapsed) || elapsed > maxSeconds:
		return 0, fmt.Errorf("t is %.40q: give every row its time in seconds", row.cell(c.at))
	case seconds < c.last:
		return 0, fmt.Errorf("t goes back from %v to %v: sort the rows by time, and keep one recording a file", c.last, seconds)
	}
	c.rows, c.raw, c.last = c.rows+1, value, seconds
	return seconds, nil
}

// median is NaN for no values. It sorts them.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[len(values)/2]
}
