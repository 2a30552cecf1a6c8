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

	"github.com/cognet-robot/cognet/internal/text/textfile"
)

const maxLine = 64 << 10

// spreadsheetError matches cells such as #DIV/0!, which start a row of data and not a comment.
var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

// line is a row of a file, split into its cells.
type line struct {
	number int
	cells  []string
}

// scan starts reading r as lines of text.
func (f *table) scan(r io.Reader) error {
	buffered := bufio.NewReader(r)
	r = buffered
	switch magic, _ := buffered.Peek(4); {
	case strings.HasPrefix(string(magic), "\x1f\x8b"):
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return fmt.Errorf("the gzip file is damaged (%w): copy it again", err)
		}
		r = unzipped
	case string(magic) == "PK\x03\x04":
		return errors.New("this is a zip file or a workbook: unpack it and give the folder, or save it as CSV")
	}
	f.lines = bufio.NewScanner(textfile.NewReader(r))
	f.lines.Buffer(nil, maxLine)
	f.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		size, text, err := bufio.ScanLines(data, atEOF)
		f.unfinished = size > 0 && data[size-1] != '\n'
		return size, text, err
	})
	return nil
}

// nextLine skips comments, and rows that hold only separators.
func (f *table) nextLine() (string, error) {
	for f.lines.Scan() && f.lines.Err() == nil { // a line that an error cut short is not data
		f.line++
		text := f.lines.Text()
		if stamp, rest, stamped := strings.Cut(text, " -> "); stamped && timeOfDay.MatchString(stamp) {
			text = rest // Arduino's Serial Monitor puts that before every line
		}
		rest := strings.TrimLeft(text, separators+"\"\u00a0")
		if rest != "" && (rest[0] != '#' || f.header.cells == nil || spreadsheetError.MatchString(rest)) {
			return text, nil
		}
	}
	switch err := f.lines.Err(); {
	case err == nil:
		return "", io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d is longer than %d KiB: give one sample a line", f.line+1, maxLine>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "", fmt.Errorf("the gzip file is cut short after line %d: copy it again", f.line)
	default:
		return "", err
	}
}

// nextCells returns the next row under the header.
func (f *table) nextCells() (line, error) {
	for {
		text, err := f.nextLine()
		if err != nil {
			return line{}, err
		}
		switch cells := split(text, f.header.separator); {
		case slices.Equal(cells, f.header.cells): // files joined end to end repeat it
		case f.unfinished && len(cells) < f.needed():
			f.warn("the last line, %d, is cut short, and is left out", f.line)
		default:
			return line{f.line, cells}, nil
		}
	}
}

// number accepts a decimal point or a decimal comma, but only one of them in a
// file: with both, either could be grouping thousands.
func (f *table) number(cell string) (float64, error) {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "null", "none", "-nan":
		return math.NaN(), nil
	}
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "\u2212", "-", 1), 64)
	if err != nil {
		return math.NaN(), errors.New("write a plain number, such as -1234.5")
	}
	if at := strings.IndexAny(cell, ".,"); at >= 0 {
		if mark := rune(cell[at]); f.decimalMark == 0 {
			f.decimalMark = mark
		} else if mark != f.decimalMark {
			return math.NaN(), fmt.Errorf("earlier numbers have %q as their decimal mark: use one mark, and do not group thousands", f.decimalMark)
		}
	}
	return value, nil
}
