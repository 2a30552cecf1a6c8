package imucsv

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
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

// units converts the unit that a heading may give, as in "gx (deg/s)", to SI.
// It is keyed by the first letter of the column's name.
var units = map[byte]map[string]float64{
	't': {"s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9},
	'g': {"rad/s": 1, "deg/s": math.Pi / 180, "°/s": math.Pi / 180, "dps": math.Pi / 180},
	'a': {"m/s²": 1, "m/s2": 1, "m/s^2": 1, "g": 9.80665},
	'm': {"t": 1, "ut": 1e-6, "µt": 1e-6, "nt": 1e-9, "gauss": 1e-4},
}

const (
	separators    = ",;\t| "
	maxTitleLines = 100
	headerAdvice  = "start the file with t,gx,gy,gz,ax,ay,az and, if it has them, mx,my,mz"
)

type header struct {
	separator rune
	cells     []string
	index     [columns]int // where each column is, or -1
	scale     [columns]float64
	needed    int // how many cells a row must have
}

// findHeader takes the first line that names at least three known columns.
func (r *Reader) findHeader() error {
	for range maxTitleLines {
		text, err := r.nextLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for _, separator := range separators {
			cells := split(strings.TrimPrefix(text, "#"), separator) // NumPy writes its header as a comment
			if known := slices.DeleteFunc(slices.Clone(cells), isUnknown); len(known) < 3 {
				continue
			}
			if r.header, err = parseHeader(cells, separator); err != nil {
				return fmt.Errorf("line %d: %w", r.line, err)
			}
			return nil
		}
	}
	return errors.New("no header line: " + headerAdvice)
}

func isUnknown(cell string) bool {
	column, _ := parseHeading(cell)
	return column < 0
}

func parseHeading(cell string) (column int, unit string) {
	name := strings.ToLower(cell)
	if at := strings.IndexAny(name, "(["); at >= 0 {
		name, unit = strings.TrimSpace(name[:at]), strings.Trim(name[at:], "()[] ")
	}
	if name == "time" {
		return t, unit
	}
	return slices.Index(names[:], name), strings.ReplaceAll(unit, "\u03bc", "µ")
}

func parseHeader(cells []string, separator rune) (header, error) {
	h := header{separator: separator, cells: cells}
	for column := range columns {
		h.index[column], h.scale[column] = -1, 1
	}
	for at, cell := range cells {
		column, unit := parseHeading(cell)
		if column < 0 {
			continue
		}
		if h.index[column] >= 0 {
			return h, fmt.Errorf("two columns are %s: remove or rename one", names[column])
		}
		h.index[column] = at
		if column <= az {
			h.needed = at + 1
		}
		if unit != "" && column <= mz {
			h.scale[column] = units[names[column][0]][unit]
			if h.scale[column] == 0 {
				return h, fmt.Errorf("the unit of %.40q is unknown: use s, rad/s, m/s² and T", cell)
			}
		}
	}
	last := az
	if max(h.index[mx], h.index[my], h.index[mz]) >= 0 {
		last = mz
	}
	if missing := slices.Index(h.index[:last+1], -1); missing >= 0 {
		return h, fmt.Errorf("no column is named %s: %s", names[missing], headerAdvice)
	}
	return h, nil
}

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
