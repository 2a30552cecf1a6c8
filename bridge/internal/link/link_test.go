package link

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

// In a script, S is a stop on the second connection, s its copy on the main one, r
// a release there, and | the main connection being proven up to date. In the outcome,
// ! is a release that was marked as overtaken.
func TestEachStopArrivesOnceAndNoEarlierReleaseFollowsIt(t *testing.T) {
	for script, want := range map[string]string{
		"Ssr":    "Sr",
		"srS":    "sr",
		"Srsr":   "S!r",
		"SSsrsr": "SS!r",
		"Sr|r":   "S!r",
		"s|S":    "sS",
	} {
		var e deduplicator
		var now, proven time.Time
		got := ""
		for _, event := range script {
			if now = now.Add(time.Second); event == '|' {
				proven = now
			} else if admitted, overtaken := e.admit(event == 'S', event != 'r', now, proven); overtaken {
				got += "!"
			} else if admitted {
				got += string(event)
			}
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", script, got, want)
		}
	}
}

func cut(stream []byte) []byte {
	out, _ := io.ReadAll(&truncator{in: bufio.NewReader(bytes.NewReader(stream)), limit: 4})
	return out
}

func TestLongPacketsAreCutAndTheStreamGoesOn(t *testing.T) {
	stream := "\xd0\x00" + "\x30\x81\x01" + strings.Repeat("x", 129) + "\x30\x02ab"
	if got := string(cut([]byte(stream))); got != "\xd0\x00\x30\x04xxxx\x30\x02ab" {
		t.Errorf("%q", got)
	}
}

func FuzzTruncator(f *testing.F) {
	f.Add([]byte("\x30\x06abcdef\xd0\x00\x30\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		if once := cut(stream); len(once) > len(stream) || !bytes.Equal(cut(once), once) {
			t.Fatalf("%q became %q", stream, once)
		}
	})
}
