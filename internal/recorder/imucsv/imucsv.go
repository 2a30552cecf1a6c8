// Package imucsv reads IMU logs: CSV, plain or gzipped, with a time, a gyro, an
// accelerometer and optionally a magnetometer, under the headings that loggers
// write. A benchmark adds the true orientation qw,qx,qy,qz and moving. Other
// columns are ignored.
//
// Rows come out in SI units. Where a log does not state a unit, its first rows
// decide, and a warning says so.
package imucsv

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

// samplesAhead is how many rows are read first, to judge the units by.
const samplesAhead = 30_000

// Row is one sample. A reading that is empty or NaN in the file is NaN, except
// that the magnetometer then keeps its last value, with MagFresh false.
type Row struct {
	body.IMU         // its Time counts from the first row
	Seconds  float64 // the file's own time
	Truth    body.Quaternion
	Moving   bool
}

// Usable is false for a row that the filter would pass over, as the warnings say.
func (r Row) Usable() bool { return fusion.Usable(r.IMU) }

// Reader reads rows one at a time, in constant memory.
type Reader struct {
	tables    map[int]*table // by sensor; there is a row for each of the gyro's
	followers []*joinedFile
	close     []func()

	ahead    []sample
	aheadErr error
	scale    [columns]float64 // for the units that the log does not state
	// takingTurns says that no row has both a gyro and an accelerometer reading, so each keeps its last.
	takingTurns bool
	previous    sample

	last     Row
	count    suspectRows
	warnings []string
}

// NewReader reads one file. Errors name the line, not the file.
func NewReader(r io.Reader) (*Reader, error) {
	f := &table{}
	if err := f.readHeader(r); err != nil {
		return nil, err
	}
	reader := &Reader{}
	if err := reader.start([]*table{f}); err != nil {
		return nil, err
	}
	return reader, nil
}

// start takes each sensor from the best of some files, and settles the units.
func (r *Reader) start(files []*table) error {
	if err := r.choose(files); err != nil {
		return err
	}
	for len(r.ahead) < samplesAhead && r.aheadErr == nil {
		var v sample
		if v, r.aheadErr = r.merged(); r.aheadErr == nil {
			r.ahead = append(r.ahead, v)
		}
	}
	r.takingTurns = !slices.ContainsFunc(r.ahead, func(v sample) bool { return v.has(gx) && v.has(ax) })
	for i := range r.ahead {
		r.fillIn(&r.ahead[i], i == 0)
	}
	r.settleUnits()
	return nil
}

func (r *Reader) fillIn(v *sample, first bool) {
	for _, sensor := range []int{gx, ax} {
		if r.takingTurns && !first && !v.has(sensor) {
			v.take(&r.previous, sensor)
		}
	}
	r.previous = *v
}

// Read returns the next row. After the last it returns io.EOF, or an error if the log
// as a whole is of no use.
func (r *Reader) Read() (Row, error) {
	v, err := r.next()
	if errors.Is(err, io.EOF) {
		if problem := r.count.problem(); problem != nil {
			return Row{}, problem
		}
	}
	if err != nil {
		return Row{}, err
	}
	row := Row{Seconds: v[t], Truth: body.Quaternion{W: v[qw], X: v[qx], Y: v[qy], Z: v[qz]}, Moving: v[moving] == 1}
	row.Time = time.Duration(math.Round((v[t] - r.tables[gx].clock.first) * 1e9))
	row.Gyro, row.Accel, row.Mag = v.vector(gx).Vec3(), v.vector(ax).Vec3(), r.last.Mag
	if v.has(mx) {
		row.Mag, row.MagFresh = v.vector(mx).Vec3(), true
	}
	r.count.add(row.IMU)
	r.last = row
	return row, nil
}

func (r *Reader) next() (v sample, err error) {
	switch {
	case len(r.ahead) > 0:
		v, r.ahead = r.ahead[0], r.ahead[1:]
		return v, nil
	case r.aheadErr != nil:
		return v, r.aheadErr
	}
	if v, err = r.merged(); err == nil {
		r.fillIn(&v, false)
		for column := gx; column <= mz; column++ {
			v[column] *= r.scale[column]
		}
	}
	return v, err
}

// Warnings says what was guessed, and what is doubtful about the rows read so far.
// It leaves out the magnetometer unless that is wanted.
func (r *Reader) Warnings(wantMag bool) []string {
	warnings := append([]string{}, r.tables[gx].warnings...)
	for _, f := range r.followers {
		warnings = append(warnings, f.table.warnings...)
	}
	warnings = append(warnings, r.warnings...)
	return append(warnings, r.count.warnings(wantMag && r.tables[mx] != nil)...)
}

func (r *Reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (v *sample) has(sensor int) bool { return !math.IsNaN(v[sensor] + v[sensor+1] + v[sensor+2]) }

func (v *sample) vector(sensor int) geometry.Vector { return geometry.Vector(v[sensor : sensor+3]) }

func (v *sample) take(from *sample, sensor int) { copy(v[sensor:sensor+3], from[sensor:]) }
