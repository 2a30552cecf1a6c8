package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/cognet-robot/cognet/internal/host/hints"
)

// statusLine is one line that is rewritten on a terminal, and a log elsewhere.
type statusLine struct {
	out   io.Writer
	width int // zero unless out is a terminal
	shown string
}

func newStatusLine(out io.Writer) *statusLine {
	s := &statusLine{out: out}
	if file, ok := hints.Unwrap(out).(*os.File); ok {
		s.width, _, _ = term.GetSize(int(file.Fd())) // it fails for all but a terminal
		s.width = max(s.width, 0)
	}
	return s
}

func (s *statusLine) show(text string) {
	switch {
	case text == s.shown:
	case s.width == 0:
		fmt.Fprintln(s.out, text)
	default:
		fmt.Fprintf(s.out, "\r%.*s\x1b[K", s.width-1, text)
	}
	s.shown = text
}

// end leaves the cursor at the start of an empty line.
func (s *statusLine) end() {
	if s.width > 0 && s.shown != "" {
		fmt.Fprint(s.out, "\r\x1b[K")
	}
	s.shown = ""
}

// person is a bringup.Operator at the keyboard.
type person struct {
	status *statusLine
	in     io.Reader
	enters chan struct{} // closed at the end of the input
	bar    string
}

func (p *person) Tell(instruction string) {
	p.status.end()
	p.bar = ""
	fmt.Fprintln(p.status.out, instruction)
}

func (p *person) Progress(done float64, note string) {
	const size = 12
	bar := fmt.Sprintf("[%-*s]", size, strings.Repeat("#", int(done*size)))
	if p.status.width > 0 || bar != p.bar { // a log gets only the steps
		p.status.show(bar + " " + note)
	}
	p.bar = bar
}

func (p *person) Confirmed() (bool, error) {
	if p.enters == nil {
		p.enters = make(chan struct{}, 1)
		go func() {
			defer close(p.enters)
			for lines := bufio.NewScanner(p.in); lines.Scan(); {
				select {
				case p.enters <- struct{}{}:
				default:
				}
			}
		}()
	}
	select {
	case _, open := <-p.enters:
		if !open {
			return false, errors.New("the input has ended, and this step waits for Enter: run it in a terminal")
		}
		return true, nil
	default:
		return false, nil
	}
}
