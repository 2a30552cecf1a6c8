// Package cli is the cognet command. A robot with code of its own is a Go
// program whose main calls [Main] with that code:
//
//	func main() { cli.Main(cli.Systems(Bumper{})) }
package cli

import (
	"context"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/host/hints"
	"github.com/cognet-robot/cognet/internal/host/version"
	"github.com/cognet-robot/cognet/internal/service/motorguard"
	"github.com/cognet-robot/cognet/robot"
)

// app is what every command is given.
type app struct {
	extensions robot.Extensions
	emulators  emulate.Own

	stdin          io.Reader
	stdout, stderr io.Writer
	log            *slog.Logger
	json           bool
	verbose        bool
	flush          func() (printed bool) // nil unless the output is spooled
}

// Main runs the command line and exits: with 0 on success, 1 when the thing
// checked or run failed, and 2 on bad usage.
//
// If wheels without a watchdog use a protocol or a driver of your own, the program is started
// a second time as their guardian, and main runs again up to this call.
func Main(options ...Option) {
	hints.SetProgram(hints.Typed(os.Args[0]))
	a := &app{stdin: os.Stdin, stdout: hints.Writer{To: os.Stdout}, stderr: hints.Writer{To: os.Stderr}}
	for _, option := range options {
		option.apply(a)
	}
	motorguard.Serve(guardian.InMain, a.extensions.Catalog())
	// A closed terminal or pipe must end the robot in good order, not kill it with its motors running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	status := a.execute(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}

// execute runs one command. Its context ends on a signal.
func (a *app) execute(ctx context.Context, args []string) (status int) {
	defer func() {
		if a.flush != nil && !a.flush() && a.json {
			status = max(status, 1)
		}
	}()
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	for _, arg := range args { // parsing may have stopped short of the flag
		a.json = a.json || arg == "--json"
	}
	return a.printError(command, err)
}

// verbatim lists the commands whose standard output is not searched for hints: it is a
// user's own data or, with new, about another project than this program's.
var verbatim = []string{"get", "set", "tune", "system", "coordinator", "debug", "fuse", "new", "version", "completion"}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "cognet",
		Short:         "Run, test and inspect a robot described in one YAML file",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			if path := strings.Fields(command.CommandPath()); len(path) > 1 && slices.Contains(verbatim, path[1]) {
				a.stdout = hints.Unwrap(a.stdout)
			}
			a.openLog()
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object")
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "log more")
	a.addCommands(root, commands)
	return root
}

func (a *app) openLog() {
	level := slog.LevelInfo
	if a.verbose {
		level = slog.LevelDebug
	}
	a.log = slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level}))
}

// configFlags adds --set to a command, and returns the loader of its config.
func (a *app) configFlags(command *cobra.Command) (load func(path string) (*robot.Config, error)) {
	overrides := command.Flags().StringArray("set", nil, "override a key of the config, as in mqtt.broker=off (repeatable)")
	return func(path string) (*robot.Config, error) {
		if err := checkOverrides(*overrides); err != nil {
			return nil, err
		}
		return robot.Load(path, a.extensions, *overrides...)
	}
}

func checkOverrides(overrides []string) error {
	for _, o := range overrides {
		if !strings.Contains(o, "=") {
			return usageError("--set %s has no value: write --set key=value", o)
		}
	}
	return nil
}
