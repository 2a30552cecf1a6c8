package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"
)

// sample returns pairs of lines: an entry of each kind, and how it is printed.
// It is never rewritten, since it stands for the files that people already have.
func sample(t testing.TB) []string {
	text, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func encodeCall(e *Entry) []byte {
	b := appendStart(nil, e.Op, e.Time)
	if e.Poll != nil {
		b = fmt.Appendf(b, `,"poll_ns":%d`, *e.Poll)
	}
	b = appendNumber(appendRequest(b, &e.Request), `,"took_ns":`, int64(e.Took))
	return append(appendAnswer(b, &e.Answer), '}')
}

func TestEveryKindOfEntryIsReadPrintedAndWrittenAsBefore(t *testing.T) {
	for lines := sample(t); len(lines) > 0; lines = lines[2:] {
		e, err := Decode([]byte(lines[0]))
		if err != nil || e.String() != lines[1] {
			t.Fatalf("%s is printed as %q, with %v", lines[0], e, err)
		}
		if again := encodeCall(e); e.IsCall() && string(again) != lines[0] {
			t.Errorf("%s is written as\n%s", lines[0], again)
		}
	}
}

func TestImpossibleEntriesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                         "no op",
		`{"op":"read","time_ns":-1}`: "times are impossible",
		`{"op":"read","poll_ns":1}`:  "times are impossible",
		`{"op":"write","unsent":1}`:  "sizes are impossible",
		`{"op":"write","sent":"xy"}`: "invalid byte",
		`{"op":"command"}`:           "without a value",
		strings.Repeat(" ", 300<<10): "at most",
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnErrorKeepsItsTextAndItsCauses(t *testing.T) {
	for _, cause := range []error{syscall.ENXIO, syscall.ENOENT, fs.ErrPermission, errors.ErrUnsupported, os.ErrDeadlineExceeded} {
		original := fmt.Errorf("opening: %w", cause)
		if err := FailureOf(original).Err(); err.Error() != original.Error() || !errors.Is(err, cause) || errors.Is(err, io.EOF) {
			t.Errorf("%v came back as %#v", original, err)
		}
	}
	if FailureOf(io.EOF).Err() != io.EOF || FailureOf(nil).Err() != nil || FailureOf(errors.New("")).Err() == nil { //nolint:errorlint // as a reader compares it
		t.Error("io.EOF, nil or an empty error did not come back as itself")
	}
}

func FuzzDecode(f *testing.F) {
	for lines := sample(f); len(lines) > 0; lines = lines[2:] {
		f.Add([]byte(lines[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := Decode(data)
		if err != nil {
			return
		}
		_, _ = e.String(), e.Describe(e.Op)
		if strings.ContainsFunc(describeBytes(e.Got, e.Bus), func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("% x is not printed safely", e.Got)
		}
		e.Op = Transfer // a driver chooses the rest of a call, but not this
		once := encodeCall(e)
		again, err := Decode(once)
		if len(once) > maxEntry || len(e.Error) > maxErrorText {
			return
		}
		if err != nil || !bytes.Equal(encodeCall(again), once) || !reflect.DeepEqual(again.Frame, e.Frame) || !bytes.Equal(again.Got, e.Got) {
			t.Fatalf("%s came back as %+v, %v", once, again, err)
		}
	})
}
