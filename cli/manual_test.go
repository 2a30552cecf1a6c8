package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/project/manual"
)

func commandTree() *cobra.Command {
	root := (&app{stdout: io.Discard, stderr: io.Discard}).root()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

// resolve finds the command that a line of the manual means, and checks its flags and arguments.
func resolve(c manual.Command) (*cobra.Command, error) {
	command, rest, err := commandTree().Find(c.Args)
	if err != nil {
		return nil, err
	}
	command.InitDefaultHelpFlag()
	if !c.Whole { // prose may name a flag without its value, and put an ellipsis for a command
		for _, word := range rest {
			flag, isFlag := strings.CutPrefix(strings.Trim(word, "[]"), "--")
			if flag, _, _ = strings.Cut(flag, "="); isFlag && command.Flag(flag) == nil {
				return nil, fmt.Errorf("%s has no flag --%s", command.CommandPath(), flag)
			}
		}
		if command.HasSubCommands() && len(rest) > 0 && rest[0][0] >= 'a' && rest[0][0] <= 'z' {
			return nil, fmt.Errorf("%s has no command %s", command.CommandPath(), rest[0])
		}
		return command, nil
	}
	if err := command.ParseFlags(rest); err != nil || command.Flags().Changed("help") || command.Flags().Changed("version") {
		return command, err
	}
	if command.HasSubCommands() {
		return nil, fmt.Errorf("%s needs one of its commands", command.CommandPath())
	}
	return command, errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags())
}

func TestTheManualHasEveryCommandAndNoOther(t *testing.T) {
	pages, err := manual.Pages("..")
	if err != nil {
		t.Fatal(err)
	}
	named := []string{"cognet help", "cognet completion"}
	for _, page := range pages {
		commands, err := page.Commands()
		if err != nil {
			t.Error(err)
		}
		for _, c := range commands {
			if command, err := resolve(c); err != nil {
				t.Errorf("%s: cognet %s: %v", c.Place, strings.Join(c.Args, " "), err)
			} else {
				named = append(named, command.CommandPath())
			}
		}
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Name() == "completion" || command.Hidden {
			return
		}
		if !command.HasSubCommands() && !slices.Contains(named, command.CommandPath()) {
			t.Errorf("the manual never names %s", command.CommandPath())
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(commandTree())
}

func TestAWrongCommandInTheManualIsFound(t *testing.T) {
	for line, whole := range map[string]bool{
		"rnu a.yaml": true, "run a.yaml --simulate": true, "run": true, "run a.yaml --for soon": true, "debug": true,
		"debug graf": false, "check --strict": false,
	} {
		if _, err := resolve(manual.Command{Args: strings.Fields(line), Whole: whole}); err == nil {
			t.Errorf("cognet %s was accepted", line)
		}
	}
}
