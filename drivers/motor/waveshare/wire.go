package waveshare

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const (
	maxLine   = 512 // twice the longest report, that of a board with an arm
	maxQuoted = 160 // bytes of a line in a message
)

// wire turns what a board sends into lines.
type wire struct {
	link   *protocol.Link
	line   [maxLine]byte
	filled int
	inStep bool // a line has ended, so the present one was heard from its start

	// The last that awaitReport could make nothing of, for whyNoReport.
	strangeReport, strangeText string
}

// listen gives each line that arrives to take, until take has returned true or
// the wait is over. It reports which. No line that has arrived is left out.
func (w *wire) listen(wait time.Duration, take func(line []byte) bool) (done bool, err error) {
	for deadline := protocol.Now(w.link) + wait; ; {
		wait = max(deadline-protocol.Now(w.link), 0)
		received, err := protocol.Listen(w.link, wait)
		if err != nil {
			return false, err
		}
		for _, b := range received {
			if b == '\n' {
				done = take(bytes.TrimSpace(w.line[:w.filled])) || done
				w.filled, w.inStep = 0, true
				continue
			}
			w.filled %= maxLine
			w.line[w.filled] = b
			w.filled++
		}
		if done || wait == 0 || len(received) == 0 {
			return done, nil
		}
	}
}

// discard drops the lines that have arrived.
func (w *wire) discard() error {
	_, err := w.listen(0, func([]byte) bool { return false })
	return err
}

// awaitReport returns the newest report, once there is one, or ErrNoReply.
func (w *wire) awaitReport(wait time.Duration) (newest report, err error) {
	heard, err := w.listen(wait, func(line []byte) bool {
		o := parseObject(line)
		r, ok := parseReport(&o)
		switch {
		case ok:
			newest = r
		case o.number("T") == baseReport:
			w.strangeReport = quoted(line)
		case !w.inStep || bytes.Contains(line, []byte("assword")): // a board prints its Wi-Fi passwords as it starts
		case !strings.Contains(stopLines+askReport, string(line)): // it is no echo
			w.strangeText = quoted(line)
		}
		return ok
	})
	if err == nil && !heard {
		err = protocol.ErrNoReply
	}
	return newest, err
}

// quoted makes a line fit for a message.
func quoted(line []byte) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, string(line[:min(len(line), maxQuoted)]))
}

// whyNoReport is the error for a board that awaitReport has given up on.
func (w *wire) whyNoReport() error {
	const flash = "flash ugv_base_general or ugv_base_ros, whichever is for this board"
	switch {
	case w.strangeReport != "":
		return fmt.Errorf("the Waveshare board has an unknown firmware, whose commands may mean other things: it reports %s; %s", w.strangeReport, flash)
	case w.strangeText != "":
		return fmt.Errorf("the Waveshare board sends no report that cognet knows, but said %s: wait if it is starting; otherwise check the port, or %s", w.strangeText, flash)
	}
	return fmt.Errorf("%w from the Waveshare board at %d baud: check that it is switched on, and that this is its port and has no login console on it",
		protocol.ErrNoReply, w.link.Baud())
}
