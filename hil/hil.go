// Package hil tests a whole robot: its config, systems and real drivers,
// against devices emulated at the wire or against the hardware itself.
//
// [Run] takes a robot through a scenario file, in lockstep on a virtual clock,
// in real time, or on a bench where some devices are real. [Soak] makes
// random scenarios. Package hiltest runs scenarios from go test, and
// docs/testing.md describes the files.
package hil

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

// Options say how scenarios are run. The zero value is the stock robot, in lockstep.
type Options struct {
	// Extensions and Emulators are your own systems and hardware.
	Extensions robot.Extensions
	Emulators  emulate.Own
	// Set overrides keys of the robot's config, each as "key=value".
	Set []string
	// Seed, if not nil, takes the place of the scenario's.
	Seed *uint64

	// Realtime runs on the machine's clock, over ptys and an MQTT broker.
	Realtime bool
	// Broker is the tcp:// address of that broker. Empty starts a private one.
	Broker string

	// Real lists devices that are not emulated, beside those under sim.real. It
	// implies Realtime.
	Real []string
	// MoveRealMotors must be set if one of them has motors.
	MoveRealMotors bool
	// Truth is a file that is kept current with the truth about the real
	// devices, in the format of "cognet hil serve".
	Truth string
	// Strict fails a scenario that has a skipped step.
	Strict bool

	// Keep is a folder for every run's recording and log. If it is empty, only
	// those of a failed run are kept, in a temporary folder.
	Keep string
	// Log also receives the robot's log. It may be nil.
	Log slog.Handler
}

// Run takes a robot through the scenario in a file. Whatever happens, the robot
// has been stopped when it returns.
func Run(ctx context.Context, file string, o Options) Result {
	s, err := read(file)
	if err != nil {
		return Result{File: file, Name: file, Outcome: Invalid, Error: err.Error()}
	}
	if o.Seed != nil {
		s.Seed = *o.Seed
	}
	config, err := loadConfig(s, o)
	if err == nil {
		err = checkInputs(s, config)
	}
	if err != nil {
		return Result{File: file, Name: s.Name, Seed: s.Seed, Outcome: Invalid, Error: err.Error()}
	}
	return (&run{ctx: ctx, scenario: s, options: o}).execute(config)
}

func read(path string) (*scenario.Scenario, error) {
	f, err := os.Open(path)
	var data []byte
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: give the path of a scenario file", err)
	}
	return scenario.Parse(path, data, os.LookupEnv)
}
