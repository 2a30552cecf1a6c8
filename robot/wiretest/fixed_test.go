package wiretest_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/wiretest"
	"github.com/cognet-robot/cognet/types/joint"
)

// board is a made-up controller. It answers the line "count" with a number that
// rises with time, and any other with "ok". Once, it says "busy" instead.
type board struct {
	line    []byte
	wasBusy bool
}

func (*board) Advance(time.Duration) {}
func (*board) Reset(time.Duration)   {}

func (b *board) Receive(now time.Duration, request []byte) []byte {
	if b.line = append(b.line, request...); !bytes.HasSuffix(b.line, []byte("\n")) {
		return nil
	}
	asksCount := string(b.line) == "count\n"
	b.line = nil
	switch {
	case !asksCount:
		return []byte("ok\n")
	case now > 700*time.Millisecond && !b.wasBusy:
		b.wasBusy = true
		return []byte("busy\n")
	}
	return fmt.Appendln(nil, int(now/(10*time.Millisecond)))
}

// driver is the board's. Its zero value has a bug: it gives up on "busy".
type driver struct {
	retries  bool
	greeting []string // what Open sends, if not the usual
	pause    time.Duration
	verb     string

	link *motor.Link
}

func (driver) Spec() motor.Spec {
	return motor.Spec{Name: "made-up", Modes: []motor.Mode{motor.Duty}, Bauds: []int{115200}, IDs: [2]int{1, 2}, CycleBytes: 20, Watchdog: true}
}

func (d driver) ask(line string) (reply string, err error) {
	err = d.link.Exchange([]byte(line+"\n"), 3, func(received []byte) (whole bool) {
		reply, whole = strings.CutSuffix(string(received), "\n")
		return whole
	})
	return reply, err
}

func (d driver) Stop(link *motor.Link, _ motor.Setup) error {
	d.link = link
	return d.Write([]motor.Target{{}})
}

func (d driver) Open(link *motor.Link, _ motor.Setup) (motor.Controller, error) {
	d.link = link
	link.Sleep(d.pause)
	if d.greeting == nil {
		d.greeting = []string{"hello", "watchdog"}
	}
	for _, line := range d.greeting {
		if reply, err := d.ask(line); reply != "ok" {
			return nil, fmt.Errorf("%s got %q: %w", line, reply, err)
		}
	}
	return d, nil
}

func (d driver) Read(readings []motor.Reading) error {
	reply, err := d.ask("count")
	if reply == "busy" && d.retries {
		reply, err = d.ask("count")
	}
	if _, unreadable := fmt.Sscan(reply, &readings[0].Count); err == nil && unreadable != nil {
		return errors.New("the board said " + reply)
	}
	return err
}

func (d driver) Write(targets []motor.Target) error {
	_, err := d.ask(fmt.Sprintf("%s %.0f", cmp.Or(d.verb, "power"), 1000*targets[0].Duty))
	return err
}

func (d driver) extensions() robot.Extensions {
	return robot.Extensions{Protocols: []motor.Protocol{d}}
}

// Only the left wheel's controller is played back.
const madeUpRobot = `
version: 1
inputs: [drive/teleop]
drive: {left: left, right: right, wheel_radius: 0.05, track: 0.2, max_speed: 1}
motors:
  near: {protocol: made-up, port: /dev/near, joints: {left: {id: 1, counts_per_turn: 100, full_speed: 20}}}
  far: {protocol: made-up, port: /dev/far, joints: {right: {id: 1, counts_per_turn: 100, full_speed: 20}}}
`

func TestAFixedDriverAgainstTheCaptureOfItsFailure(t *testing.T) {
	c := virtualClock(t)
	buses := emulate.Board{Lines: map[string]*emulate.Line{
		"/dev/near": emulate.NewLine(c, &board{}, 1), "/dev/far": emulate.NewLine(c, &board{wasBusy: true}, 1),
	}}
	file := build(t, c, buses, driver{}.extensions(), madeUpRobot).wait(200 * time.Millisecond).drive(1200 * time.Millisecond).file()

	t.Run("the old driver fails again", func(t *testing.T) {
		result := wiretest.Play(t, file, "near", wiretest.Options{Extensions: driver{}.extensions()})
		if wantAsCaptured(t, result); states(result.Health) != "[starting ok lost ok]" || !strings.Contains(result.Health[2].Error, "said busy") {
			t.Errorf("got %v", result.Health)
		}
	})

	version := func(r wiretest.Request) *wiretest.Reply {
		if string(r.Sent) == "version\n" {
			return &wiretest.Reply{Data: []byte("ok\n")}
		}
		return nil
	}
	for name, fix := range map[string]struct {
		driver  driver
		answer  func(wiretest.Request) *wiretest.Reply
		unasked string
	}{
		"asks again":          {},
		"in another order":    {driver: driver{greeting: []string{"watchdog", "hello", "hello"}}},
		"after a pause":       {driver: driver{pause: 150 * time.Millisecond}},
		"with a new request":  {driver: driver{greeting: []string{"hello", "version", "watchdog"}}, answer: version},
		"without its request": {driver: driver{greeting: []string{"hello"}}, unasked: `"watchdog\n"`},
	} {
		t.Run("a fixed driver that "+name, func(t *testing.T) {
			fix.driver.retries = true
			result := wiretest.Play(t, file, "near", wiretest.Options{Extensions: fix.driver.extensions(), Answer: fix.answer})
			if states(result.Health) != "[starting ok]" || states(result.Captured) != "[starting ok lost ok]" {
				t.Errorf("got %v, where the capture has %v", result.Health, result.Captured)
			}
			if unasked := strings.Join(result.Unasked, ","); !strings.HasSuffix(unasked, fix.unasked) || (unasked == "") != (fix.unasked == "") {
				t.Errorf("it never asked %s", unasked)
			}
			// The count rises by 100, which is one turn, in a second.
			at := positions(wiretest.Values[joint.State](result, "left"))
			if !slices.IsSorted(at) || at[len(at)-1] < 7 {
				t.Errorf("the wheel was at %v", at)
			}
		})
	}

	for want, changed := range map[string]driver{
		`asked:    serial write /dev/near 76 65 72 73 69 6f 6e 0a  "version\n"
  captured: serial write /dev/near 77 61 74 63 68 64 6f 67 0a  "watchdog\n" (at 0.`: {greeting: []string{"hello", "version"}},
		`asked:    serial write /dev/near 70 6f 77 65 73 20 30 0a  "powes 0\n"
  captured: serial write /dev/near 70 6f 77 65 72 20 30 0a  "power 0\n" (at 0.`: {verb: "powes"},
	} {
		if _, err := wiretest.Run(file, "near", wiretest.Options{Extensions: changed.extensions()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	if _, err := wiretest.Run(file, "near", wiretest.Options{}); err == nil || !strings.Contains(err.Error(), "made-up") {
		t.Errorf("without the driver: %v", err)
	}
}
