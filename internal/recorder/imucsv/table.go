package imucsv

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// linesAhead is how many rows show which column is the time, and its unit.
const linesAhead = 200

// sample is one row's values: t in seconds, and the rest in SI where their unit is known.
type sample [columns]float64

// table reads one file, which may hold only some of the sensors.
type table struct {
	title string // the file's name, without its folder and ending
	label string // put before its errors and warnings, if it is one of several files

	lines       *bufio.Scanner
	line        int
	unfinished  bool    // that line has no line end
	rate        float64 // Hz, if a title line states it
	header      header
	decimalMark rune // 0 until the first is seen

	ahead    []line // read, and not yet returned
	aheadErr error  // what follows them
	clock    clock
	scale    [columns]float64
	warnings []string
}

func (f *table) warn(format string, args ...any) {
	f.warnings = append(f.warnings, f.label+fmt.Sprintf(format, args...))
}

// readHeader reads r as far as its header.
func (f *table) readHeader(r io.Reader) error {
	if err := f.scan(r); err != nil {
		return err
	}
	return f.findHeader()
}

// prepare settles the time's column and each unit that the file states.
func (f *table) prepare() error {
	for len(f.ahead) < linesAhead && f.aheadErr == nil {
		var next line
		if next, f.aheadErr = f.nextCells(); f.aheadErr == nil {
			f.ahead = append(f.ahead, next)
		}
	}
	f.takeUnitsRow()
	if err := f.chooseClock(); err != nil {
		return err
	}
	h := &f.header
	for column := range columns {
		f.scale[column] = 1
	}
	for _, sensor := range sensors {
		for column := sensor; column < sensor+3 && h.has(sensor); column++ {
			unit := &h.headings[column].unit
			*unit = cmp.Or(*unit, map[int]string{gx: h.logger.gyro, ax: h.logger.accel}[sensor])
			if scale := units[sensor][*unit]; scale != 0 {
				f.scale[column] = scale
			} else if *unit != "" && sensor != mx { // of a field, only the direction and its changes matter
				return fmt.Errorf("the unit of %.40q is unknown: use %s", h.cells[h.index[column]], unitAdvice[sensor])
			}
			if sensor == ax && h.logger.accelReversed {
				f.scale[column] *= -1
			}
		}
	}
	return nil
}

// takeUnitsRow takes the first row for a part of the header, if it holds units.
func (f *table) takeUnitsRow() {
	h := &f.header
	if len(f.ahead) == 0 {
		return
	}
	under := func(at int) string { return squash(f.ahead[0].cell(at)) }
	ofSensor := slices.ContainsFunc(sensors, func(sensor int) bool { return units[sensor][under(h.index[sensor])] != 0 })
	if !ofSensor && !slices.ContainsFunc(h.clocks, func(c clock) bool { return units[t][under(c.at)] != 0 }) {
		return
	}
	for column := gx; column <= mz; column++ {
		h.headings[column].unit = cmp.Or(under(h.index[column]), h.headings[column].unit)
	}
	for i, c := range h.clocks {
		h.clocks[i].unit = cmp.Or(under(c.at), c.unit)
	}
	f.ahead = f.ahead[1:]
}

// cell is empty where the row has none.
func (l line) cell(at int) string {
	if at < 0 || at >= len(l.cells) {
		return ""
	}
	return l.cells[at]
}

// states reports whether the file gives the unit of a sensor.
func (f *table) states(sensor int) bool {
	return slices.ContainsFunc(f.header.headings[sensor:sensor+3], func(h heading) bool { return h.unit != "" })
}

// needed is how many cells a row must have.
func (f *table) needed() int { return 1 + slices.Max(f.header.index[:az+1]) }

// read returns the next row, or io.EOF after the last.
func (f *table) read() (sample, error) {
	next, err := line{}, f.aheadErr
	if len(f.ahead) > 0 {
		next, f.ahead, err = f.ahead[0], f.ahead[1:], nil
	} else if err == nil {
		next, err = f.nextCells()
	}
	if errors.Is(err, io.EOF) {
		return sample{}, err
	} else if err != nil {
		return sample{}, fmt.Errorf("%s%w", f.label, err)
	}
	v, err := f.parse(next)
	if err != nil {
		return v, fmt.Errorf("%sline %d: %w", f.label, next.number, err)
	}
	return v, nil
}

func (f *table) parse(row line) (v sample, err error) {
	cells, width := row.cells, len(f.header.cells)
	if len(cells) < f.needed() || len(cells) > width && strings.Join(cells[width:], "") != "" {
		return v, fmt.Errorf("%d values under a header of %d: give one value a column, with %q between them", len(cells), width, f.header.separator)
	}
	if v[t], err = f.timeOf(row); err != nil {
		return v, err
	}
	for column := gx; column < columns; column++ {
		v[column] = math.NaN()
		if at := f.header.index[column]; at >= 0 {
			number, err := f.number(row.cell(at))
			if err != nil && column <= mz {
				return v, fmt.Errorf("%s is %.40q: %w", names[column], cells[at], err)
			}
			v[column] = number * f.scale[column]
		}
	}
	return v, nil
}
