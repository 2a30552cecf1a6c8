package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/hil"
)

func hilRunCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Run scenario files, or all those in a folder",
		Args:  cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	o := hil.Options{Extensions: a.extensions, Emulators: a.emulators}
	flags.StringArrayVar(&o.Set, "set", nil, "override a key of the robot's config, as in motors.base.port=/dev/ttyUSB0 (repeatable)")
	flags.BoolVar(&o.Realtime, "realtime", false, "run on this machine's clock, over ptys and a broker")
	flags.StringVar(&o.Broker, "broker", "", "in real time, use this tcp:// broker instead of a private one")
	flags.StringSliceVar(&o.Real, "real", nil, "the keys of the devices that are real; the rest are emulated")
	flags.BoolVar(&o.MoveRealMotors, "move-real-motors", false, "allow real motors to move")
	flags.StringVar(&o.Truth, "truth", "", "a file that is kept current with the truth about the real devices")
	flags.BoolVar(&o.Strict, "strict", false, "fail a scenario that has a skipped step")
	flags.StringVar(&o.Keep, "keep", "", "keep every run's recording and log in this folder")
	seed := flags.Uint64("seed", 0, "use this seed instead of each scenario's")
	junit := flags.String("junit", "", "write the results to this file as JUnit XML")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkOverrides(o.Set); err != nil {
			return err
		}
		if flags.Changed("seed") {
			o.Seed = seed
		}
		if o.MoveRealMotors {
			command.SetContext(a.protectMotors(command.Context()))
		}
		if a.verbose {
			o.Log = a.log.Handler()
		}
		var results []hil.Result
		for _, file := range scenarioFiles(args) {
			results = append(results, hil.Run(command.Context(), file, o))
			if !a.json {
				fmt.Fprintln(textOnly(a.stdout), results[len(results)-1])
			}
			if command.Context().Err() != nil {
				break
			}
		}
		if err := writeJUnit(*junit, results); err != nil {
			return err
		}
		return a.printResults(results)
	}
	return command
}

// scenarioFiles replaces each folder with its YAML files. One that has none
// stays, to be reported.
func scenarioFiles(args []string) (files []string) {
	for _, arg := range args {
		before := len(files)
		entries, _ := os.ReadDir(arg) // a file has none
		for _, e := range entries {
			if ext := strings.ToLower(filepath.Ext(e.Name())); ext == ".yaml" || ext == ".yml" {
				files = append(files, filepath.Join(arg, e.Name()))
			}
		}
		if len(files) == before {
			files = append(files, arg)
		}
	}
	return files
}

func writeJUnit(path string, results []hil.Result) error {
	if path == "" {
		return nil
	}
	var xml bytes.Buffer
	err := hil.WriteJUnit(&xml, results)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, xml.Bytes(), 0o644)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

func (a *app) printResults(results []hil.Result) error {
	count := map[hil.Outcome]int{}
	for _, r := range results {
		count[r.Outcome]++
	}
	summary := fmt.Sprintf("%d passed", count[hil.Passed])
	for _, outcome := range []hil.Outcome{hil.Skipped, hil.Failed, hil.Invalid} {
		if count[outcome] > 0 {
			summary += fmt.Sprintf(", %d %s", count[outcome], outcome)
		}
	}
	data := struct {
		Scenarios []hil.Result `json:"scenarios"`
	}{results}
	if count[hil.Failed]+count[hil.Invalid] > 0 {
		return &failure{code: "scenario_failed", err: fmt.Errorf("scenarios: %s", summary), data: data}
	}
	return a.print(data, func(w io.Writer) { fmt.Fprintln(w, "scenarios:", summary) })
}
