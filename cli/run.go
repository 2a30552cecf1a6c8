package cli

import (
	"context"
	"fmt"
	"io"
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
	command.RunE = func(command *cobra.Command, args []string) error {
		if *duration < 0 {
			return usageError("--for %v is negative: give a time such as 10s", *duration)
		}
		config, err := load(args[0])
		if err != nil {
			return err
		}
		ctx := a.protectMotors(command.Context())
		options := robot.Options{Clock: clock.NewReal(), Log: a.log, Sim: *simulate, Buses: buses.New()}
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
	if err := r.Stop(); err != nil {
		return err
	}
	status := r.Status()
	if status.Hung != "" {
		return fmt.Errorf("the tick was hung in %s", status.Hung)
	}
	data := struct {
		Name      string           `json:"name"`
		Ticks     uint64           `json:"ticks"`
		Endpoints []robot.Endpoint `json:"endpoints"`
		Loop      robot.Status     `json:"loop"`
	}{config.Name, status.Tick, r.Endpoints(), status}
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
