package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/commands/bringup"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
)

// thisBoard is replaced by tests, which must not probe the machine that they run on.
var thisBoard = bringup.ThisBoard

func scanCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "scan",
		Short: "Find IMUs, motors, cameras and other sensors, and print a config for them",
		Long: `Find IMUs, motors, cameras and other sensors, and print a config for them.

It looks on USB serial ports, CAN interfaces and the I2C buses that sensors can
be wired to, or only where --port and --bus say. It sends only requests to read,
and leaves alone a console and a port that another program has. What is wired to
plain pins or PWM answers nothing, so it cannot be found.

Unplug any controller that takes every byte as a speed.` + scanCautions(a.extensions.Catalog()),
		Example: "  cognet scan > found.yaml\n  cognet scan --port /dev/serial0\n  cognet scan --sim configs/rover.yaml",
		Args:    cobra.NoArgs,
	}
	ports := command.Flags().StringArray("port", nil, "scan this serial port (repeatable)")
	buses := command.Flags().StringArray("bus", nil, "scan this I2C bus or CAN interface, such as 1 or can0 (repeatable)")
	protocol := command.Flags().String("protocol", "", "try only this motor protocol, which is quicker")
	simulated := command.Flags().String("sim", "", "scan the emulated devices of this `CONFIG`")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		status := newStatusLine(a.stderr)
		defer status.end()
		board := thisBoard()
		options := bringup.ScanOptions{Ports: *ports, Buses: *buses, Parts: a.extensions.Catalog(), OnlyMotorsOnPorts: *protocol != "", Clock: clock.NewReal(), Progress: status.show}
		if options.Protocols, options.BusDrivers, err = a.probedProtocols(*protocol); err != nil {
			return err
		}
		if command.Flags().Changed("sim") {
			config, err := robot.Load(*simulated, a.extensions)
			if err != nil {
				return err
			}
			emulated, err := bringup.Emulate(config, a.emulators, nil)
			if err != nil {
				return err
			}
			defer emulated.Close()
			board, options.Clock = emulated.Board(), emulated.Clock
			options.Emulated = new(config.Inventory())
		}
		found, err := bringup.Scan(command.Context(), board, options)
		if err != nil {
			return err
		}
		status.end()
		if found.Empty() {
			return &failure{code: "nothing_found", err: errors.New("no device was found:\n  " + strings.Join(found.Notes, "\n  ")), data: found}
		}
		return a.print(found, func(w io.Writer) { fmt.Fprint(w, found.Config) })
	}
	return command
}

// probedProtocols returns the protocols that can be searched for, on serial ports
// and on other buses, or the one named.
func (a *app) probedProtocols(name string) (onPorts []motor.Protocol, onBuses motor.Drivers, err error) {
	parts := a.extensions.Catalog()
	onPorts, names := protocolsThat[motor.Prober](parts, name)
	for _, d := range parts.MotorDrivers() {
		if _, can := d.(bringup.BusProber); !can {
			continue
		}
		names = append(names, d.Spec().Name)
		if name == "" || parts.Name(catalog.Motors, name) == d.Spec().Name {
			onBuses = append(onBuses, d)
		}
	}
	if len(onPorts)+len(onBuses) == 0 {
		return nil, nil, usageError("--protocol %s cannot be scanned for: use one of %s", name, strings.Join(names, ", "))
	}
	return onPorts, onBuses, nil
}

func scanCautions(parts catalog.Catalog) (text string) {
	for _, p := range parts {
		if p.ScanCaution != "" {
			text += "\n" + p.ScanCaution
		}
	}
	return text
}
