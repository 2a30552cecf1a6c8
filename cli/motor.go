package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

func motorSetIDCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "set-id PORT ID",
		Short: "Give a servo an id of its own",
		Long: `Give a servo an id of its own, which it keeps without power.

New servos all have id 1, so connect them one at a time. The servo's protocol,
baud rate and present id are found by asking.`,
		Example: "  cognet motor set-id /dev/ttyACM0 3",
		Args:    cobra.ExactArgs(2),
	}
	name := command.Flags().String("protocol", "", "try only this protocol, which is quicker")
	from := command.Flags().Int("from", 0, "the servo's present id, if several are connected")
	command.RunE = func(command *cobra.Command, args []string) error {
		port := args[0]
		id, err := strconv.Atoi(args[1])
		if err != nil {
			return usageError("%q is not an id: give the port, then a number such as 3", args[1])
		}
		protocols, err := a.servoProtocols(*name)
		if err != nil {
			return err
		}
		env := a.boardEnv()
		found, err := motor.Probe(env, port, protocols, func(protocol string, baud int) {
			fmt.Fprintf(a.stderr, "trying %s at %d baud\n", protocol, baud)
		})
		if err != nil {
			return err
		}
		if !command.Flags().Changed("from") {
			from = nil
		}
		servo, err := chooseServo(port, found, from)
		if err != nil {
			return err
		}
		if err := command.Context().Err(); err != nil {
			return fmt.Errorf("interrupted, so nothing was changed: %w", err)
		}
		if err := motor.SetID(env, port, servo, id, a.motorDrivers().Protocols()...); err != nil {
			return err
		}
		was := servo.ID
		servo.ID = id
		return a.print(servo, func(w io.Writer) {
			fmt.Fprintf(w, "the %s that had id %d now has id %d (protocol: %s, baud: %d)\n", servo.Model, was, id, servo.Protocol, servo.Baud)
		})
	}
	return command
}

// servoProtocols returns the protocols whose ids can be set, or the one named.
func (a *app) servoProtocols(name string) ([]motor.Protocol, error) {
	chosen, names := protocolsThat[motor.IDSetter](a.extensions.Catalog(), name)
	if len(chosen) == 0 {
		return nil, usageError("--protocol %s has no ids to set: use %s", name, strings.Join(names, " or "))
	}
	return chosen, nil
}

// protocolsThat names the protocols that have an ability, and chooses the one
// with the given name or, if that is empty, all of them.
func protocolsThat[Ability any](parts catalog.Catalog, name string) (chosen []motor.Protocol, names []string) {
	name = parts.Name(catalog.Motors, name)
	for _, p := range parts.MotorDrivers().Protocols() {
		if _, ok := p.(Ability); !ok {
			continue
		}
		names = append(names, p.Spec().Name)
		if name == "" || name == p.Spec().Name {
			chosen = append(chosen, p)
		}
	}
	return chosen, names
}

func chooseServo(port string, found []motor.Found, from *int) (motor.Found, error) {
	var ids []string
	for _, servo := range found {
		if from == nil && len(found) == 1 || from != nil && servo.ID == *from {
			return servo, nil
		}
		ids = append(ids, strconv.Itoa(servo.ID))
	}
	if len(found) == 0 {
		return motor.Found{}, fmt.Errorf("no servo answers on %s: check its power, and connect it alone, because two with one id drown each other out", port)
	}
	return motor.Found{}, fmt.Errorf("the ids on %s are %s: name one of them with --from, or connect the servo alone", port, strings.Join(ids, ", "))
}

func motorReleaseCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "release CONFIG [JOINT...]",
		Short: "Turn off the torque of all joints, or of those named; support the arm first",
		Args:  cobra.MinimumNArgs(1),
	}
	load := a.configFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		config, err := load(args[0])
		if err != nil {
			return err
		}
		sections, err := onlyJoints(config.Motors, args[1:])
		if err != nil {
			return err
		}
		return a.release(sections)
	}
	return command
}

// release acts on all ports at once, so that one that is dead delays no other.
func (a *app) release(sections map[string]motor.Config) error {
	env, keys := a.boardEnv(), slices.Sorted(maps.Keys(sections))
	problems := make([]error, len(keys))
	var all sync.WaitGroup
	for i, key := range keys {
		all.Go(func() { problems[i] = a.motorDrivers().Release(env, key, sections[key]) })
	}
	all.Wait()
	joints := []string{}
	for i, key := range keys {
		if problems[i] == nil {
			joints = append(joints, sections[key].Keys()...)
		}
	}
	data, summary := map[string][]string{"released": joints}, "released "+strings.Join(joints, ", ")
	if err := errors.Join(problems...); err != nil {
		if len(joints) > 0 {
			err = fmt.Errorf("%s, but:\n%w", summary, err)
		}
		return &failure{code: "not_released", err: err, data: data}
	}
	if len(joints) == 0 {
		summary = "the config has no motors"
	}
	return a.print(data, func(w io.Writer) { fmt.Fprintln(w, summary) })
}

// onlyJoints narrows the sections to the joints named, if any are.
func onlyJoints(sections map[string]motor.Config, names []string) (map[string]motor.Config, error) {
	var known []string
	narrowed := map[string]motor.Config{}
	for key, section := range sections {
		known = append(known, section.Keys()...)
		section.Joints = maps.Clone(section.Joints)
		maps.DeleteFunc(section.Joints, func(name string, _ motor.Joint) bool { return len(names) > 0 && !slices.Contains(names, name) })
		if len(section.Joints) > 0 {
			narrowed[key] = section
		}
	}
	slices.Sort(known)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, usageError("the config has no joint %q (it has: %s)%s", name, strings.Join(known, ", "), suggest.Hint(name, known))
		}
	}
	return narrowed, nil
}
