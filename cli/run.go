package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
)

func runCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Run a robot until it is interrupted",
		Args:  cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	simulate := command.Flags().Bool("sim", false, "run against emulated devices")
	duration := command.Flags().Duration("for", 0, "stop after this long, such as 10s")
	capture := command.Flags().Bool("capture", false, "record every bus transaction too, for a fault report (see cognet debug wire)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *duration < 0 {
			return usageError("--for %v is negative: give a time such as 10s", *duration)
		}
		config, err := load(args[0])
		if err != nil {
			return err
		}
		ctx := a.protectMotors(command.Context())
		options := robot.Options{Clock: clock.NewReal(), Log: a.log, Sim: *simulate, Buses: buses.New(), Capture: *capture}
		if *simulate {
			closeRig, err := a.simulate(config, &options)
			if err != nil {
				return err
			}
			defer closeRig()
		}
		return a.run(ctx, config, options, *duration)
	}
	return command
}

func (a *app) run(ctx context.Context, config *robot.Config, options robot.Options, duration time.Duration) error {
	r, err := robot.New(config, options)
	if err != nil {
		return err
	}
	if err := r.BuildWorkers(ctx); err != nil {
		return err
	}
	r.SparePixels()
	defer runtime.KeepAlive(garbageRoom(config))
	if err := r.Start(); err != nil {
		return err
	}
	banner := a.stdout
	if a.json {
		banner = a.stderr
	}
	printBanner(banner, config, r.Endpoints())

	var timeUp <-chan time.Time
	if duration > 0 {
		timeUp = time.After(duration)
	}
	select {
	case <-ctx.Done():
	case <-timeUp:
	}
	err = r.Stop()
	status := r.Status()
	if err == nil && status.Hung != "" {
		err = fmt.Errorf("the tick was hung in %s", status.Hung)
	}
	var captured []string
	if options.Capture { // a run that ended badly is the one that is wanted most
		captured = r.Recordings()
		err = errors.Join(err, printCaptured(banner, captured))
	}
	if err != nil {
		return err
	}
	data := struct {
		Name      string           `json:"name"`
		Ticks     uint64           `json:"ticks"`
		Endpoints []robot.Endpoint `json:"endpoints"`
		Loop      robot.Status     `json:"loop"`
		Capture   []string         `json:"capture,omitempty"`
	}{config.Name, status.Tick, r.Endpoints(), status, captured}
	return a.print(data, func(w io.Writer) {
		fmt.Fprintf(w, "%s stopped after %d ticks, %d of them overruns\n", config.Name, status.Tick, status.Overruns)
	})
}

func printBanner(w io.Writer, config *robot.Config, endpoints []robot.Endpoint) {
	fmt.Fprintf(w, "%s is running; press Ctrl-C to stop it\n", config.Name)
	for _, e := range endpoints {
		fmt.Fprintf(w, "  %-10s %s\n", e.Name+":", e.Address)
	}
}

// printCaptured tells the owner what to send.
func printCaptured(w io.Writer, files []string) error {
	switch len(files) {
	case 0:
		return errors.New("there is no capture, because no recording could be written: the log above says why")
	case 1:
		fmt.Fprintln(w, "To report a fault, send this file. It holds the config and the bus traffic, which cognet debug wire prints:")
	default:
		fmt.Fprintln(w, "To report a fault, send the file in which it happened, or else the last. Each holds the config and the bus traffic, which cognet debug wire prints:")
	}
	for _, file := range files {
		fmt.Fprintln(w, " ", printable(file))
	}
	return nil
}
