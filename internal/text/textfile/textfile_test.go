package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func TestEverySavedFormGivesTheSameText(t *testing.T) {
	const want = "a\n°\n"
	for name, saved := range map[string]string{
		"clean":              want,
		"UTF-8 mark":         "\ufeffa\n°\n",
		"joined files":       "\ufeffa\n\ufeff°\n",
		"CRLF":               "a\r\n°\r\n",
		"CR":                 "a\r°\r",
		"DOS end of file":    "a\r\n°\r\n\x1a",
		"Windows-1252":       "a\n\xb0\n",
		"UTF-16LE":           "\xff\xfea\x00\r\x00\n\x00\xb0\x00\n\x00",
		"UTF-16BE":           "\xfe\xff\x00a\x00\n\x00\xb0\x00\n",
		"UTF-16LE, unmarked": "a\x00\n\x00\xb0\x00\n\x00",
		"UTF-16BE, unmarked": "\x00a\x00\n\x00\xb0\x00\n",
		"UTF-32LE":           "\xff\xfe\x00\x00a\x00\x00\x00\n\x00\x00\x00\xb0\x00\x00\x00\n\x00\x00\x00",
	} {
		if got, err := Clean([]byte(saved)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBinaryIsRefusedWithItsLine(t *testing.T) {
	if _, err := Clean([]byte("one\r\ntwo\x00")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Fatalf("got %v", err)
	}
}

func TestAnEarlyReadErrorIsPassedOn(t *testing.T) {
	_, err := io.ReadAll(NewReader(iotest.TimeoutReader(strings.NewReader("ab"))))
	if !errors.Is(err, iotest.ErrTimeout) {
		t.Fatalf("got %v", err)
	}
}

func FuzzClean(f *testing.F) {
	f.Add([]byte("\ufeffa\r\n°\r\xb0"))
	f.Add([]byte("\xff\xfea\x00\x3d\xd8\x00\xde"))
	f.Fuzz(func(t *testing.T, data []byte) {
		clean, err := Clean(data)
		if err != nil {
			return
		}
		if !utf8.Valid(clean) || bytes.ContainsAny(clean, "\r\x00") {
			t.Fatalf("%q is not clean", clean)
		}
		split, err := io.ReadAll(NewReader(iotest.OneByteReader(bytes.NewReader(data))))
		if err != nil || !bytes.Equal(split, clean) {
			t.Fatalf("byte by byte: %q, %v; whole: %q", split, err, clean)
		}
	})
}
