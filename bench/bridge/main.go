// Bridge measures the MQTT bridge beside a bare paho client, on one Mosquitto
// that it starts on loopback. Everything is at QoS 0.
//
// Latency: a simulated rover with a 10 ms tick is told to reverse 1,500 times,
// each at a random moment of its tick. The clock runs from just before Publish
// until the driver has written the first packet with the new direction to the
// RoboClaw's pty. The baseline is the same message's arrival at a bare client.
//
// Export: 2,000 poses change faster than they can be sent, and a subscriber
// counts what arrives. The baseline publishes ready-made payloads of the same
// size to the same topics in a loop.
//
// Fleet: 100 rovers in this process, each with a 100 ms loop, a bridge and an
// emulated RoboClaw read at 20 Hz, but no IMU, camera or recorder, are each sent
// 100 commands at 10 Hz while they export at 10 Hz. A system on each counts the
// commands that reach its world. The baseline is 100 bare clients that
// subscribe to the same commands.
package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const patience = 20 * time.Second

func main() { report.Main(onMosquitto(latency), onMosquitto(export), onMosquitto(fleet)) }

// bench is one measurement's broker, and what must be closed after it.
type bench struct {
	broker, dir string
	clients     int
	closers     []func()
}

func onMosquitto(measure func(*bench) (report.Row, error)) func() ([]report.Row, error) {
	return func() ([]report.Row, error) {
		dir, err := os.MkdirTemp("", "cognet-bench-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		m, err := mqtttest.NewMosquitto(dir, "")
		if err == nil {
			err = m.Start()
		}
		if err != nil {
			return nil, err
		}
		defer m.Kill()
		b := &bench{broker: m.URL(), dir: dir}
		defer b.close()
		row, err := measure(b)
		if err != nil {
			return nil, err
		}
		return []report.Row{row}, nil
	}
}

func (b *bench) close() {
	for i := range b.closers {
		b.closers[len(b.closers)-1-i]()
	}
	b.closers = nil
}

// client connects a bare client, which subscribes if it has a handler.
func (b *bench) client(filter string, handle func(mqtt.Message)) (mqtt.Client, error) {
	b.clients++
	options := mqtt.NewClientOptions().AddBroker(b.broker).SetClientID(fmt.Sprint("bare", b.clients))
	c := mqtt.NewClient(options.SetLogger(slog.New(slog.DiscardHandler))) // as the bridge does, which saves much
	b.closers = append(b.closers, func() { c.Disconnect(100) })
	token := c.Connect()
	token.Wait()
	if token.Error() == nil && handle != nil {
		token = c.Subscribe(filter, 0, func(_ mqtt.Client, m mqtt.Message) { handle(m) })
		token.Wait()
	}
	return c, token.Error()
}

const roverConfig = `
version: 1
motors:
  base:
    protocol: roboclaw
    port: /dev/ttyACM0
    baud: 115200
    joints:
      left: {id: 1, counts_per_turn: 1440}
      right: {id: 2, counts_per_turn: 1440, reverse: true}
drive: {left: left, right: right, wheel_radius: 0.035, track: 0.18, max_accel: 1000}
inputs: [drive/teleop]
api: {listen: "off"}
record: {enabled: false}
`

// rover starts a simulated rover. Unless its buses are to be wrapped it is one of
// many, and does without a pty and the kernel's timer: a hundred of each, all
// blocking in system calls, would swamp one process's scheduler.
func (b *bench) rover(name string, tick time.Duration, wrap func(drivers.Buses) drivers.Buses, systems ...engine.System) error {
	config, err := robot.Parse("bench.yaml", []byte(roverConfig), robot.Extensions{Systems: systems},
		fmt.Sprint("motors.base.rate=", min(max(int(time.Second/tick), 20), 50)), "name="+name, "tick="+tick.String(), "mqtt.broker="+b.broker, "state_dir="+b.dir+"/"+name)
	if err != nil {
		return err
	}
	options := robot.Options{Clock: clock.NewReal(), Sim: true}
	if wrap == nil {
		options.Clock = struct{ clock.Clock }{options.Clock} // hides the precise sleep, which takes a thread
	}
	rig, err := sim.New(config, sim.Options{Clock: options.Clock, InMemory: wrap == nil})
	if err != nil {
		return err
	}
	b.closers = append(b.closers, rig.Close)
	options.Buses = rig
	if wrap != nil {
		options.Buses = wrap(rig)
	}
	r, err := robot.New(config, options)
	if err != nil {
		return err
	}
	b.closers = append(b.closers, func() { _ = r.Stop() }) // the wheels are emulated
	return r.Start()
}

func until(limit time.Duration, what string, condition func() bool) error {
	for began := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > limit {
			return errors.New("gave up waiting for " + what)
		}
	}
	return nil
}
