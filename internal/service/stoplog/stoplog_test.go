package stoplog

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/safety"
)

// logOf returns the lines that are written for what notes gives a Log.
func logOf(notes func(*Log)) []string {
	virtual := clock.NewVirtual()
	defer virtual.Close()
	var text strings.Builder
	l := New(virtual, slog.New(slog.NewTextHandler(&text, nil)))
	l.Start()
	notes(l)
	l.Close()
	var lines []string
	for line := range strings.Lines(text.String()) {
		_, rest, _ := strings.Cut(line, "level=")
		lines = append(lines, strings.TrimSpace(rest))
	}
	return lines
}

func TestEachChangeIsLoggedOnce(t *testing.T) {
	stopped := safety.Status{Stopped: true, Reason: "tipped"}
	for name, c := range map[string]struct {
		statuses []safety.Status
		want     string
	}{
		"starting":         {[]safety.Status{stopped, stopped, {}}, `INFO msg="the robot is not ready" reason=tipped|INFO msg="the robot may move"`},
		"starting latched": {[]safety.Status{{Stopped: true, Latched: true, Reason: "saved"}}, `WARN msg="the robot is stopped" reason=saved`},
		"stopped in auto": {
			[]safety.Status{{Auto: true}, {Stopped: true, Reason: "tipped", AutoOff: "tipped"}},
			`INFO msg="auto is on"|WARN msg="the robot is stopped" reason=tipped|WARN msg="auto is off" reason=tipped`,
		},
		"a request whose words change": {
			[]safety.Status{{Stopped: true, Reason: "cliff/request: 0.2 m"}, {Stopped: true, Reason: "cliff/request: 0.1 m"}},
			`INFO msg="the robot is not ready" reason="cliff/request: 0.2 m"`,
		},
		"auto refused": {[]safety.Status{{AutoOff: "paused"}}, `WARN msg="auto is off" reason=paused`},
	} {
		got := logOf(func(l *Log) {
			for _, status := range c.statuses {
				l.Note(status, safety.Hold{})
			}
		})
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAHoldIsLoggedWhileTheGuardDoesNotRun(t *testing.T) {
	got := logOf(func(l *Log) { l.Note(safety.Status{}, safety.Hold{Active: true, Reason: "paused"}) })
	if len(got) != 1 || !strings.HasSuffix(got[0], "reason=paused") {
		t.Errorf("got %q", got)
	}
}

func TestALogThatFallsBehindKeepsTheNewestLines(t *testing.T) {
	got := logOf(func(l *Log) {
		for i := range 2 * maxLines {
			l.Note(safety.Status{Auto: i%2 == 0}, safety.Hold{})
		}
		l.Note(safety.Status{Stopped: true, Reason: "last"}, safety.Hold{})
	})
	if len(got) != maxLines || !strings.HasSuffix(got[maxLines-1], "reason=last") {
		t.Errorf("got %d lines, ending in %q", len(got), got[len(got)-1])
	}
}
