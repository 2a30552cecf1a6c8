// Package imucsv reads IMU recordings: CSV, plain or gzipped, with the columns
// t,gx,gy,gz,ax,ay,az and optionally mx,my,mz, in any order. A benchmark adds
// the true orientation qw,qx,qy,qz and moving. Other columns are ignored.
package imucsv

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/text/textfile"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	maxLine    = 64 << 10
	maxSeconds = 1e9 // from the first row; more would overflow a time.Duration
)

// spreadsheetError matches cells such as #DIV/0!, which start a row of data and not a comment.
var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

// Row is one sample. A reading that is empty or NaN in the file is NaN, except
// that the magnetometer then keeps its last value, with MagFresh false.
type Row struct {
	body.IMU         // its Time counts from the first row
	Seconds  float64 // t as the file has it
	Truth    body.Quaternion
	Moving   bool
}

// Reader reads rows one at a time, in constant memory.
type Reader struct {
	lines       *bufio.Scanner
	line        int
	header      header
	decimalMark rune // 0 until the first is seen
	started     bool
	first       float64
	last        Row
}

// NewReader reads r as far as its header. Errors name the line, not the file.
func NewReader(r io.Reader) (*Reader, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("the gzip file is damaged (%w): copy it again", err)
		}
		r = unzipped
	}
	reader := &Reader{lines: bufio.NewScanner(textfile.NewReader(r))}
	reader.lines.Buffer(nil, maxLine)
	if err := reader.findHeader(); err != nil {
		return nil, err
	}
	return reader, nil
}

// HasMag reports whether the file has magnetometer columns.
func (r *Reader) HasMag() bool { return r.header.index[mx] >= 0 }

// Read returns the next row, or io.EOF after the last.
func (r *Reader) Read() (Row, error) {
	for {
		text, err := r.nextLine()
		if err != nil {
			return Row{}, err
		}
		cells := split(text, r.header.separator)
		if slices.Equal(cells, r.header.cells) {
			continue // files joined end to end repeat it
		}
		row, err := r.parse(cells)
		if err != nil {
			return Row{}, fmt.Errorf("line %d: %w", r.line, err)
		}
		r.last, r.started = row, true
		return row, nil
	}
}

// nextLine skips comments, and rows that hold only separators.
func (r *Reader) nextLine() (string, error) {
	for r.lines.Scan() && r.lines.Err() == nil { // a line that an error cut short is not data
		r.line++
		text := r.lines.Text()
		rest := strings.TrimLeft(text, separators+"\"\u00a0")
		if rest != "" && (rest[0] != '#' || r.header.cells == nil || spreadsheetError.MatchString(rest)) {
			return text, nil
		}
	}
	switch err := r.lines.Err(); {
	case err == nil:
		return "", io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d is longer than %d KiB: give one sample a line", r.line+1, maxLine>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "", fmt.Errorf("the gzip file is cut short after line %d: copy it again", r.line)
	default:
		return "", err
	}
}

func (r *Reader) parse(cells []string) (Row, error) {
	width := len(r.header.cells)
	if len(cells) < r.header.needed || len(cells) > width && strings.Join(cells[width:], "") != "" {
		return Row{}, fmt.Errorf("%d values under a header of %d: give one value a column, with %q between them", len(cells), width, r.header.separator)
	}
	var v [columns]float64
	for column, at := range r.header.index {
		v[column] = math.NaN()
		if at < 0 || at >= len(cells) {
			continue
		}
		number, err := r.number(cells[at])
		if err != nil && column <= mz {
			return Row{}, fmt.Errorf("%s is %.40q: %w", names[column], cells[at], err)
		}
		v[column] = number * r.header.scale[column]
	}
	if !r.started {
		r.first = v[t]
	}
	switch elapsed := v[t] - r.first; {
	case math.IsNaN(elapsed) || elapsed > maxSeconds:
		return Row{}, fmt.Errorf("t is %.40q: give every row its time in seconds", cells[r.header.index[t]])
	case r.started && v[t] < r.last.Seconds:
		return Row{}, fmt.Errorf("t goes back from %v to %v: sort the rows by time, and keep one recording a file", r.last.Seconds, v[t])
	}
	row := Row{Seconds: v[t], Truth: body.Quaternion{W: v[qw], X: v[qx], Y: v[qy], Z: v[qz]}, Moving: v[moving] == 1}
	row.Time = time.Duration(math.Round((v[t] - r.first) * 1e9))
	row.Gyro = body.Vec3{X: v[gx], Y: v[gy], Z: v[gz]}
	row.Accel = body.Vec3{X: v[ax], Y: v[ay], Z: v[az]}
	row.Mag = r.last.Mag
	if !math.IsNaN(v[mx] + v[my] + v[mz]) {
		row.Mag, row.MagFresh = body.Vec3{X: v[mx], Y: v[my], Z: v[mz]}, true
	}
	return row, nil
}

// number accepts a decimal point or a decimal comma, but only one of them in a
// file: with both, either could be grouping thousands.
func (r *Reader) number(cell string) (float64, error) {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "null", "none", "-nan":
		return math.NaN(), nil
	}
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "\u2212", "-", 1), 64)
	if err != nil {
		return math.NaN(), errors.New("write a plain number, such as -1234.5")
	}
	if at := strings.IndexAny(cell, ".,"); at >= 0 {
		if mark := rune(cell[at]); r.decimalMark == 0 {
			r.decimalMark = mark
		} else if mark != r.decimalMark {
			return math.NaN(), fmt.Errorf("earlier numbers have %q as their decimal mark: use one mark, and do not group thousands", r.decimalMark)
		}
	}
	return value, nil
}
