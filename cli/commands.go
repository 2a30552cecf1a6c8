package cli

import "github.com/spf13/cobra"

// maker makes one command, which has a file of its own.
type maker = func(*app) *cobra.Command

var commands = []maker{
	newCommand,
	prepareCommand,
	checkCommand,
	runCommand,
	workerCommand,
	versionCommand,

	scanCommand,
	doctorCommand,
	calibrateCommand,
	group("motor", "Prepare servos", motorSetIDCommand, motorReleaseCommand),
	stopCommand,

	getCommand,
	setCommand,
	tuneCommand,
	playCommand,
	systemCommand,
	coordinatorCommand,

	group("hil", "Test a robot against emulated or real hardware", hilRunCommand, hilServeCommand, hilSoakCommand),
	replayCommand,
	fuseCommand,
	group("debug", "Ask about a robot's graph and its recordings",
		graphCommand,
		logCommand,
		whyCommand,
		failuresCommand,
		wireCommand,
		worldCommand,
		recordedConfigCommand,
		repairCommand,
	),
}

// group is a command that only holds others.
func group(name, short string, members ...maker) maker {
	return func(a *app) *cobra.Command {
		command := &cobra.Command{Use: name, Short: short}
		a.addCommands(command, members)
		return command
	}
}

func (a *app) addCommands(parent *cobra.Command, members []maker) {
	parent.Args, parent.RunE = cobra.ArbitraryArgs, a.needSubcommand
	for _, member := range members {
		command := member(a)
		if run := command.RunE; !command.HasSubCommands() {
			command.RunE = func(command *cobra.Command, args []string) error { return asFailure(run(command, args)) }
		}
		parent.AddCommand(command)
	}
}

func (a *app) needSubcommand(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		if !a.json {
			group.SetOut(a.stderr)
			_ = group.Help() // the error below says all that matters
		}
		return usageError("%s needs a command", group.CommandPath())
	}
	group.SuggestionsMinimumDistance = 2
	if near := group.SuggestionsFor(args[0]); len(near) > 0 {
		return usageError("unknown command %q: did you mean %q?", args[0], near[0])
	}
	return usageError("unknown command %q", args[0])
}
