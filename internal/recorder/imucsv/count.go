package imucsv

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	slowestIMU  = 500 * time.Millisecond // between samples
	fastestIMU  = 20 * time.Microsecond  // likewise
	fastestGyro = 70                     // rad/s, or 4000°/s
)

var errNoSamples = errors.New("there are no samples under the header")

// suspectRows counts the rows that point to a wrong unit or a faulty logger.
type suspectRows struct {
	rows, unusable, weightless, repeated, late, early, fast int
	last                                                    time.Duration
	sawMag                                                  bool
}

func (c *suspectRows) add(row body.IMU) {
	switch step := row.Time - c.last; {
	case c.rows == 0:
	case step == 0:
		c.repeated++
	case step < fastestIMU:
		c.early++
	case step > slowestIMU:
		c.late++
	}
	if !fusion.Usable(row) {
		c.unusable++
	} else if row.Accel == (body.Vec3{}) {
		c.weightless++
	}
	if rate := geometry.From(row.Gyro).Largest(); rate > fastestGyro && !math.IsInf(rate, 0) {
		c.fast++
	}
	c.sawMag = c.sawMag || row.MagFresh
	c.rows, c.last = c.rows+1, row.Time
}

func (c *suspectRows) problem() error {
	switch {
	case c.rows == 0:
		return errNoSamples
	case c.unusable+c.weightless == c.rows:
		return errors.New("no row has a usable gyro and accelerometer reading: give both for the same times, in rad/s and m/s², not in raw counts")
	case 2*c.late > c.rows:
		return fmt.Errorf(`most rows are over %v apart, too slow to follow: if t is not in seconds, name its unit, as in "t (ms)"`, slowestIMU)
	}
	return nil
}

func (c *suspectRows) warnings(wantedMag bool) (warnings []string) {
	warn := func(rows int, what string) {
		if rows > 0 {
			warnings = append(warnings, fmt.Sprintf("%d of %d rows %s", rows, c.rows, what))
		}
	}
	warn(c.unusable, "have a missing or impossible reading, and are not used")
	warn(c.repeated, "have the t of the row before, and add no turn")
	warn(c.late, fmt.Sprintf("follow a gap of over %v, in which a turn may have been missed", slowestIMU))
	warn(c.fast, `turn faster than a gyro can measure: if it is not in rad/s, name its unit, as in "gx (deg/s)"`)
	if 2*c.early > c.rows {
		warn(c.early, "follow the one before sooner than an IMU can measure: check the unit of t")
	}
	if wantedMag && !c.sawMag {
		warn(c.rows, "lack one of mx, my and mz, so heading is relative to the start")
	}
	return warnings
}
