package wiretest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/wiretest"
)

type Heard struct{ Text string }

// sampler is a sensor that is on all the buses that no stock driver uses, and on a port that streams.
type sampler struct {
	env   drivers.Env
	out   *drivers.Mailbox[Heard]
	width time.Duration
	extra []uint32 // the IDs of further CAN requests

	stream  drivers.Port
	trigger drivers.Output
	echo    drivers.Edges
	servo   drivers.PWM
	can     drivers.CAN
}

func samplerWith(width time.Duration, extra ...uint32) robot.Extensions {
	kind := drivers.Sensor("sampler", func(_ struct{}, env drivers.Env, out *drivers.Mailbox[Heard]) drivers.Device {
		return &sampler{env: env, out: out, width: width, extra: extra}
	})
	return robot.Extensions{Sensors: []drivers.Kind{kind}}
}

func (s *sampler) Open() error {
	var errs [5]error
	s.stream, errs[0] = s.env.Buses.Serial("/dev/stream", 115200)
	s.trigger, errs[1] = s.env.Output("GPIO23", false)
	s.echo, errs[2] = s.env.Edges(gpio.PullDown, "GPIO24")
	s.servo, errs[3] = s.env.PWM("0", 1)
	s.can, errs[4] = s.env.CAN("can0")
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return errors.Join(s.stream.SetReadTimeout(0), s.servo.Set(20*time.Millisecond, s.width))
}

func (s *sampler) Poll() (time.Duration, error) {
	problems := []error{s.trigger.Set(true), s.trigger.Set(false)}
	s.env.Clock.Sleep(10 * time.Millisecond)
	var edges [2]drivers.Edge
	_, err := s.echo.Read(edges[:], 0)
	high, levelErr := s.echo.High(0)
	var streamed [64]byte
	n, streamErr := s.stream.Read(streamed[:])
	text := fmt.Sprintf("%v %v %q", edges[1].At-edges[0].At, high, streamed[:n])
	for _, id := range append([]uint32{0x10}, s.extra...) {
		problems = append(problems, s.can.Send(drivers.CANFrame{ID: id, Len: 1, Data: [8]byte{7}}))
		frame, _, err := s.can.Receive(5 * time.Millisecond)
		problems, text = append(problems, err), text+fmt.Sprintf(" %x:%x", frame.ID, frame.Data[:frame.Len])
	}
	s.out.Put(Heard{text})
	return 50 * time.Millisecond, errors.Join(append(problems, err, levelErr, streamErr)...)
}

func (s *sampler) Close() error {
	return errors.Join(s.stream.Close(), s.trigger.Close(), s.echo.Close(), s.servo.Close(), s.can.Close())
}

// talker streams the time every 80 ms.
type talker struct{ said time.Duration }

func (*talker) Advance(time.Duration)                {}
func (*talker) Reset(time.Duration)                  {}
func (*talker) Receive(time.Duration, []byte) []byte { return nil }

func (t *talker) Speak(now time.Duration) []byte {
	if now-t.said < 80*time.Millisecond {
		return nil
	}
	t.said = now
	return []byte(now.String())
}

// node answers each frame with a count of them.
type node struct{ heard byte }

func (*node) Advance(time.Duration)                  {}
func (*node) Reset(time.Duration)                    {}
func (*node) Speak(time.Duration) []drivers.CANFrame { return nil }

func (n *node) Receive(_ time.Duration, frame drivers.CANFrame) []drivers.CANFrame {
	n.heard++
	return []drivers.CANFrame{{ID: frame.ID + 1, Len: 1, Data: [8]byte{n.heard}}}
}

func TestASensorOfOurOwnOnEveryOtherBus(t *testing.T) {
	c := virtualClock(t)
	pins, can := emulate.NewGPIO(c), emulate.NewCANBus(c)
	pins.Watch("GPIO23", func(now time.Duration, high bool) {
		if high {
			pins.Drive("GPIO24", now+time.Millisecond, true)
			pins.Drive("GPIO24", now+2*time.Millisecond+now/1000, false)
		}
	})
	can.Attach(new(node), 1)
	buses := emulate.Board{
		Lines: map[string]*emulate.Line{"/dev/stream": emulate.NewLine(c, new(talker), 1)}, GPIO: pins, CANBuses: map[string]*emulate.CANBus{"can0": can},
		PWMChips: map[string][]*emulate.PWMChannel{"0": {nil, emulate.NewPWMChannel(c, func(_, _, _ time.Duration) {})}},
	}
	own := samplerWith(time.Millisecond)
	file := build(t, c, buses, own, "version: 1\nsensors: {all: {kind: sampler}}").wait(495 * time.Millisecond).file()

	result := wiretest.Play(t, file, "all", wiretest.Options{Extensions: own})
	wantAsCaptured(t, result)
	got, want := wiretest.Values[Heard](result, "all"), recorded[Heard](t, file, "heard", "all")
	if len(want) != 10 || want[3].Text != `1.15ms false "110ms" 11:04` || !slices.Equal(got, want) {
		t.Errorf("it heard\n%q, and in the recording\n%q", got, want)
	}

	_, err := wiretest.Run(file, "all", wiretest.Options{Extensions: samplerWith(2 * time.Millisecond)})
	if want := "asked:    pwm write 0 channel 1 high for 2ms of 20ms\n  captured: pwm write 0 channel 1 high for 1ms of 20ms"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("with another pulse: %v", err)
	}

	result = wiretest.Play(t, file, "all", wiretest.Options{
		Extensions: samplerWith(time.Millisecond, 0x10, 0x20),
		Answer: func(r wiretest.Request) *wiretest.Reply {
			return &wiretest.Reply{Frames: []drivers.CANFrame{{ID: r.Address + 1, Len: 1, Data: [8]byte{r.Sent[0]}}}}
		},
	})
	if heard := wiretest.Values[Heard](result, "all")[2].Text; !strings.HasSuffix(heard, "11:03 11:04 21:07") {
		t.Errorf("with a repeated and a new request, it heard %s", heard)
	}
}
