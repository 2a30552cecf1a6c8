package emulate_test

import (
	"bufio"
	"fmt"
	"log"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

// testClock is a drivers.Clock for one goroutine, on which waiting takes no time.
type testClock struct{ now time.Duration }

func (c *testClock) Now() time.Duration    { return c.now }
func (c *testClock) Sleep(d time.Duration) { c.now += d }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A sonar answers a pulse on one pin with an echo on another.
func ExampleGPIO() {
	clock := new(testClock)
	chip := emulate.NewGPIO(clock)
	chip.Watch("GPIO23", func(now time.Duration, high bool) {
		if !high {
			chip.Drive("GPIO24", now+500*time.Microsecond, true)
			chip.Drive("GPIO24", now+6330*time.Microsecond, false)
		}
	})
	env := drivers.Env{Clock: clock, Buses: emulate.Board{GPIO: chip}}

	// The driver's side.
	echo, err := env.Edges(gpio.PullDown, "GPIO24")
	check(err)
	defer echo.Close()
	trigger, err := env.Output("GPIO23", true)
	check(err)
	defer trigger.Close()
	env.Clock.Sleep(10 * time.Microsecond)
	check(trigger.Set(false))
	env.Clock.Sleep(40 * time.Millisecond)
	var edges [2]drivers.Edge
	n, err := echo.Read(edges[:], 0)
	check(err)
	fmt.Printf("%d edges, %.2f m\n", n, (edges[1].At-edges[0].At).Seconds()*343/2)
	// Output: 2 edges, 1.00 m
}

// A servo turns to the angle that the width of its pulses gives.
func ExamplePWMChannel() {
	clock := new(testClock)
	servo := emulate.NewPWMChannel(clock, func(_, _, high time.Duration) {
		fmt.Println((high.Microseconds()-1500)*90/1000, "degrees")
	})
	env := drivers.Env{Clock: clock, Buses: emulate.Board{PWMChips: map[string][]*emulate.PWMChannel{"0": {servo}}}}

	// The driver's side.
	release, err := env.Reserve([]drivers.Claim{{Bus: drivers.OnPWM, Name: "0", Address: 0}})
	check(err)
	defer release()
	pwm, err := env.PWM("0", 0)
	check(err)
	defer pwm.Close()
	check(pwm.Set(20*time.Millisecond, 2*time.Millisecond))
	// Output: 45 degrees
}

// canMotor takes its speed from the frame 0x10, and reports it every 100 ms in 0x11.
type canMotor struct {
	speed    byte
	reported time.Duration
}

func (*canMotor) Advance(time.Duration) {}
func (m *canMotor) Reset(time.Duration) { m.speed = 0 }

func (m *canMotor) Receive(_ time.Duration, frame drivers.CANFrame) []drivers.CANFrame {
	if frame.ID == 0x10 {
		m.speed = frame.Data[0]
	}
	return nil
}

func (m *canMotor) Speak(now time.Duration) []drivers.CANFrame {
	if now-m.reported < 100*time.Millisecond {
		return nil
	}
	m.reported = now
	return []drivers.CANFrame{{ID: 0x11, Len: 1, Data: [8]byte{m.speed}}}
}

// A node sends heartbeats until it is unplugged.
func ExampleCANBus() {
	clock := new(testClock)
	bus := emulate.NewCANBus(clock)
	node := bus.Attach(new(canMotor), 1)
	env := drivers.Env{Clock: clock, Buses: emulate.Board{CANBuses: map[string]*emulate.CANBus{"can0": bus}}}

	// The driver's side.
	can, err := env.CAN("can0")
	check(err)
	defer can.Close()
	check(can.Send(drivers.CANFrame{ID: 0x10, Len: 1, Data: [8]byte{42}}))
	heartbeat, ok, err := can.Receive(time.Second)
	fmt.Println(heartbeat.Data[0], ok, err)

	node.Unplug(true)
	_, ok, err = can.Receive(time.Second)
	fmt.Println(ok, err)
	// Output:
	// 42 true <nil>
	// false <nil>
}

// counter sends the next number every 100 ms, and ignores what it is sent.
type counter struct{ sent int }

func (*counter) Advance(time.Duration)                {}
func (*counter) Reset(time.Duration)                  {}
func (*counter) Receive(time.Duration, []byte) []byte { return nil }

func (c *counter) Speak(now time.Duration) (said []byte) {
	for c.sent < int(now/(100*time.Millisecond)) {
		c.sent++
		said = fmt.Appendln(said, c.sent)
	}
	return said
}

// A serial device streams without being asked.
func ExampleSpeaker() {
	clock := new(testClock)
	line := emulate.NewLine(clock, new(counter), 1)
	env := drivers.Env{Clock: clock, Buses: emulate.Board{Lines: map[string]*emulate.Line{"/dev/ttyUSB0": line}}}

	// The driver's side.
	port, err := env.Buses.Serial("/dev/ttyUSB0", 9600)
	check(err)
	defer port.Close()
	lines := bufio.NewScanner(port)
	for range 2 {
		lines.Scan()
		fmt.Println(lines.Text(), "at", env.Clock.Now().Round(time.Millisecond))
	}
	// Output:
	// 1 at 102ms
	// 2 at 202ms
}
