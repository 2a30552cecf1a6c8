package cli

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

func setCommand(a *app) *cobra.Command {
	var remove bool
	var version uint64
	command := a.targetCommand("set ENTITY COMPONENT [JSON|FILE|-|FIELD=VALUE...]", "Set an input of a running robot", cobra.MinimumNArgs(2), func(command *cobra.Command, t locate.Target, args []string) error {
		if len(args) == 2 && !remove && input.AsksForHalt(args[0], []byte(args[1])) { // its entity was left out
			args = append([]string{"self"}, args...)
		}
		m := coordinator.Mutation{EntityID: args[0]}
		if command.Flags().Changed("expected-version") {
			m.ExpectedVersion = &version
		}
		if remove != (len(args) == 2) {
			return usageError("give either a value, such as linear=0.2, or --remove")
		}
		send := a.onOne
		if remove {
			m.RemoveComponents = args[1:]
			if args[1] == "safety/auto" { // which turns it off
				send = a.onEvery
			}
		} else {
			value, err := a.readValue(args[2:])
			if typed := strings.Join(args[2:], " "); err != nil && input.AsksForHalt(args[1], []byte(typed)) {
				value, err = json.Marshal(typed) // the robot takes a stop in any form
			}
			if err != nil {
				return err
			}
			m.SetComponents = map[string]json.RawMessage{args[1]: value}
			if input.AsksForHalt(args[1], value) {
				send = a.onEvery
			}
		}
		return send(command, t, func(r remote) error { return r.mutate(map[string][]coordinator.Mutation{"mutations": {m}}) })
	})
	command.Example = `  cognet set self safety/stop engaged=true
  cognet set self drive/teleop '{"linear": 0.2, "duration": 1}'`
	command.Flags().BoolVar(&remove, "remove", false, "take the component from the entity")
	command.Flags().Uint64Var(&version, "expected-version", 0, "fail unless the entity has this version")
	return command
}

// readValue takes one JSON object, or fields whose values are JSON or else text.
func (a *app) readValue(args []string) ([]byte, error) {
	if len(args) == 1 && (!strings.Contains(args[0], "=") || strings.HasPrefix(strings.TrimSpace(args[0]), "{")) {
		return a.readJSON(args[0])
	}
	value := map[string]any{}
	for _, arg := range args {
		path, text, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, usageError("%q is no field: write FIELD=VALUE, or quote a JSON object as one argument", arg)
		}
		object, steps := value, strings.Split(path, ".")
		for _, step := range steps[:len(steps)-1] {
			if object[step] == nil {
				object[step] = map[string]any{}
			}
			if object, ok = object[step].(map[string]any); !ok {
				return nil, usageError("%s is given twice", step)
			}
		}
		last := steps[len(steps)-1]
		if object[last] != nil {
			return nil, usageError("%s is given twice", path)
		}
		object[last] = text
		if json.Valid([]byte(text)) {
			object[last] = json.RawMessage(text)
		} else if number, err := strconv.ParseFloat(text, 64); err == nil && strings.HasPrefix(strings.TrimLeft(text, "+-"), ".") {
			object[last] = number // such as .5, which JSON lacks
		}
	}
	return json.Marshal(value)
}
