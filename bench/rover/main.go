// Command rover measures what the whole cognet program costs on a parked RoboClaw
// rover, beside a plain Go loop that makes the same serial exchanges.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

var (
	given  = flag.String("cognet", "", "a cognet program to measure in place of this tree's")
	rounds = flag.Int("rounds", 5, "how many turns each program gets")
	count  = flag.Bool("instructions", true, "count instructions too")
)

// subject is a command line to measure.
type subject struct {
	work    string
	command []string
	most    float64 // times the baseline's CPU
}

// bench holds the programs, which all expect a RoboClaw at the same port.
type bench struct {
	dir, port string
	subjects  []subject // the baseline is the first
}

func main() {
	flag.Parse()
	report.Main(measure)
}

func measure() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	b, err := build(dir)
	if err != nil {
		return nil, err
	}
	rows, err := b.cpuRows()
	if err != nil || !*count {
		return rows, err
	}
	counts, err := b.instructionRows()
	return append(rows, counts...), err
}

func build(dir string) (*bench, error) {
	plain, err := process.Build(dir, "./rover/plain")
	cognet := *given
	if err == nil && cognet == "" {
		cognet, err = process.Build(dir, "../cmd/cognet")
	}
	port := filepath.Join(dir, "port")
	whole := []string{cognet, "run", "rover/robot.yaml", "--set", "motors.base.port=" + port, "--set", "state_dir=" + filepath.Join(dir, "state")}
	bare := slices.Concat(whole, []string{"--set", "record.enabled=false", "--set", "mqtt.broker=off", "--set", "api.listen=off"})
	return &bench{dir: dir, port: port, subjects: []subject{
		{command: []string{plain, port}},
		{work: "A parked RoboClaw rover at 100 Hz, without recorder, MQTT or API", command: bare, most: 1.2},
		{work: "The same with recorder, bridge, broker and API", command: whole, most: 1.6},
	}}, err
}

// run starts a command against a new controller, calls f once it has settled, and ends it.
func (b *bench) run(command []string, f func(*process.Process, *controller) error) error {
	c, err := serveController(b.port)
	if err != nil {
		return err
	}
	defer c.Close()
	p, err := process.Start(exec.Command(command[0], command[1:]...))
	if err != nil {
		return err
	}
	if err = c.await(settled); err == nil {
		err = f(p, c)
	}
	return errors.Join(err, p.Stop())
}

// steadily returns what a program costs in so many seconds, and checks that it made the wanted exchanges.
func steadily(p *process.Process, c *controller, seconds int) (process.Usage, error) {
	before := c.since(nil)
	usage, err := p.During(func() { time.Sleep(time.Duration(seconds) * time.Second) })
	if err != nil {
		return usage, fmt.Errorf("measuring: %w", err)
	}
	return usage, c.since(before).check(usage.Elapsed)
}
