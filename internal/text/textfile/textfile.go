// Package textfile turns text as editors and spreadsheets save it into clean
// UTF-8, with no byte order mark and with lines that end in a line feed.
//
// It reads UTF-8, UTF-16 and UTF-32. A byte that is not valid UTF-8 is read as
// Windows-1252, which is what Windows programs call "ANSI".
package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Clean returns the clean form of a whole file. It fails if data is not text.
func Clean(data []byte) ([]byte, error) {
	return io.ReadAll(NewReader(bytes.NewReader(data)))
}

// NewReader returns the clean form of r, read as it is needed.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(4)
	r = buffered
	if err != nil {
		r = io.MultiReader(bytes.NewReader(head), failed{err})
	}
	if wide := wideEncoding(head); wide != nil {
		r = wide.NewDecoder().Reader(r)
	}
	return transform.NewReader(r, &cleaner{})
}

// failed repeats an error that Peek has consumed.
type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// wideEncoding recognises UTF-16 and UTF-32 by their mark, and unmarked UTF-16
// by the zero half of its first two characters.
func wideEncoding(head []byte) encoding.Encoding {
	has := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	zeroAt := func(i int) bool {
		return len(head) == 4 && head[i] == 0 && head[i+2] == 0 && head[1-i] != 0 && head[3-i] != 0
	}
	switch {
	case has("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case has("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case has("\xff\xfe"), zeroAt(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case has("\xfe\xff"), zeroAt(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

const (
	byteOrderMark = '\ufeff'
	dosEndOfFile  = 0x1a
)

type cleaner struct {
	lines   int
	midLine bool
	afterCR bool
}

func (c *cleaner) Reset() { *c = cleaner{} }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			if !atEOF && !utf8.FullRune(src[read:]) {
				return written, read, transform.ErrShortSrc
			}
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		read += size
		switch {
		case r == 0:
			return written, read, fmt.Errorf("line %d holds a zero byte, so this is not a text file: save it as plain UTF-8 text", c.lines+1)
		case r == '\n' && c.afterCR, r == dosEndOfFile:
		case r == byteOrderMark && !c.midLine: // files joined with cat have one on a later line
		case r == '\n', r == '\r':
			dst[written] = '\n'
			written++
			c.lines++
			c.midLine = false
		default:
			written += utf8.EncodeRune(dst[written:], r)
			c.midLine = true
		}
		c.afterCR = r == '\r'
	}
	return written, read, nil
}
