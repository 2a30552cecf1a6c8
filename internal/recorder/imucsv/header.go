package imucsv

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	t = iota
	gx
	gy
	gz
	ax
	ay
	az
	mx
	my
	mz
	qw
	qx
	qy
	qz
	moving
	columns
)

var names = [columns]string{"t", "gx", "gy", "gz", "ax", "ay", "az", "mx", "my", "mz", "qw", "qx", "qy", "qz", "moving"}

// sensors are the x columns of the gyro, the accelerometer and the magnetometer.
var sensors = []int{gx, ax, mx}

const (
	separators    = ",;\t| "
	maxTitleLines = 100
	maxColumns    = 1024
	maxHeading    = 200 // bytes
	headerAdvice  = "start the file with t,gx,gy,gz,ax,ay,az and, if it has them, mx,my,mz"
)

var (
	errNoHeader = errors.New("no header line: " + headerAdvice)
	statedRate  = regexp.MustCompile(`(?i)rate\W+(\d+(?:\.\d+)?) ?Hz`)
	ros2Row     = regexp.MustCompile(`^\d+,\d+,(?:[A-Za-z/_][^,]*)?(?:,(?:[-+.\de]+|nan|-?inf)){37}$`)
)

type header struct {
	separator rune
	cells     []string
	logger    loggerUnits
	own       bool         // it has t and gx to az under those names, so other sensors' columns need ours too
	index     [columns]int // where each column is, or -1
	headings  [columns]heading
	clocks    []clock // one for each column that may be the time, the best first
}

// findHeader takes the first line that names the three axes of a sensor, unless our own header follows it.
func (f *table) findHeader() error {
	var first error // of a line that may have been meant for the header
	for range maxTitleLines {
		text, err := f.nextLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return cmp.Or(first, err)
		}
		if ros2Row.MatchString(text) && first == nil {
			f.ahead = []line{{f.line, split(text, ',')}}
			f.header, err = parseHeader(ros2Header, ',', "")
			return err
		}
		if rate := statedRate.FindStringSubmatch(text); rate != nil {
			f.rate, _ = strconv.ParseFloat(rate[1], 64)
		}
		for _, separator := range separators {
			cells := split(strings.TrimPrefix(text, "#"), separator) // NumPy writes its header as a comment
			h, err := parseHeader(cells, separator, f.title)
			if err == nil {
				f.header = h
				f.skipToOwnHeader()
				return nil
			}
			if !errors.Is(err, errNoHeader) {
				first = cmp.Or(first, fmt.Errorf("line %d: %w", f.line, err))
				break
			}
		}
	}
	return cmp.Or(first, errNoHeader)
}

// skipToOwnHeader reads ahead to the first row of numbers. If it meets our own header, the
// line that was taken for one was a title that mentions the sensors.
func (f *table) skipToOwnHeader() {
	for !f.header.own && f.line < maxTitleLines {
		var next line
		if next, f.aheadErr = f.nextCells(); f.aheadErr != nil {
			return
		}
		f.ahead = append(f.ahead, next)
		text := strings.Join(next.cells, string(f.header.separator))
		if strings.IndexAny(text, "0123456789") == 0 {
			return
		}
		for _, separator := range separators {
			if h, err := parseHeader(split(text, separator), separator, f.title); err == nil && h.own {
				f.header, f.ahead = h, nil
				return
			}
		}
	}
}

// namesAll reports whether the cells have our own heading for each column that is needed.
func namesAll(cells []string) bool {
	var named [columns]bool
	for _, cell := range cells {
		if h := parseHeading(cell); h.own {
			named[h.column] = true
		}
	}
	return !slices.Contains(named[:az+1], false)
}

// parseHeader takes the file's title for the sensor of columns that are named x, y and z.
func parseHeader(cells []string, separator rune, title string) (header, error) {
	h := header{separator: separator, cells: cells}
	if len(cells) > maxColumns {
		return h, errNoHeader
	}
	for column := range columns {
		h.index[column] = -1
	}
	var twice [columns]int // the place, counted from 1, of a second column that is as good
	known := 0
	h.own = namesAll(cells)
	for at, cell := range cells {
		found := parseHeading(cell)
		if len(cell) <= maxHeading && bareAxis.MatchString(cell) {
			found = parseHeading(title + " " + cell)
		}
		missplit := separator == ' ' && strings.ContainsAny(cell, ",;") // "X (g),Y (g)" holds no gy
		if found.column < 0 || missplit || h.own && found.column != t && !found.own {
			continue
		}
		known++
		switch best := &h.headings[found.column]; {
		case found.column == t:
			h.clocks = append(h.clocks, newClock(cells, at, found))
		case h.index[found.column] < 0 || found.rank < best.rank:
			h.index[found.column], *best, twice[found.column] = at, found, 0
		case found.rank == best.rank:
			twice[found.column] = at + 1
		}
	}
	if known < 3 || !h.has(gx) && !h.has(ax) && !h.has(mx) {
		return h, errNoHeader
	}
	for column, at := range twice {
		if at > 0 {
			return h, fmt.Errorf("two columns are %s, %.40q and %.40q: remove or rename one", names[column], cells[h.index[column]], cells[at-1])
		}
	}
	for _, sensor := range sensors {
		if missing := slices.Index(h.index[sensor:sensor+3], -1); missing >= 0 && h.has(sensor) {
			return h, fmt.Errorf("no column is named %s: %s", names[sensor+missing], headerAdvice)
		}
	}
	slices.SortStableFunc(h.clocks, func(a, b clock) int { return a.rank - b.rank })
	if h.own {
		at := slices.IndexFunc(h.clocks, func(c clock) bool { return c.own })
		h.clocks[0], h.clocks[at] = h.clocks[at], h.clocks[0]
	}
	h.logger = loggerOf(cells)
	return h, nil
}

var bareAxis = regexp.MustCompile(`(?i)^[xyz](\W?axis)?\s*([(\[].*)?$`)

// has reports whether the file has any column of a sensor.
func (h *header) has(sensor int) bool { return slices.Max(h.index[sensor:sensor+3]) >= 0 }

func split(line string, separator rune) []string {
	cells := strings.Split(line, string(separator))
	if separator == ' ' {
		cells = strings.Fields(line)
	}
	if strings.Contains(line, `"`) {
		quoted := csv.NewReader(strings.NewReader(line))
		quoted.Comma, quoted.LazyQuotes, quoted.TrimLeadingSpace = separator, true, separator != '\t'
		if record, err := quoted.Read(); err == nil {
			cells = record
		}
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}
