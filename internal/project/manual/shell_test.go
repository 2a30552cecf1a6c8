//go:build integration

package manual

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/project/program"
	"github.com/cognet-robot/cognet/robot"
)

// harmless lists the other programs that a block may run.
var harmless = []string{"cat", "cp", "grep", "gzip", "head", "ln", "ls", "mkdir", "mv", "sleep", "tail"}

func TestShellBlocksRun(t *testing.T) {
	programs := programs{}
	eachPage(t, func(t *testing.T, page Page) {
		var sh *shell
		for _, b := range page.Blocks {
			if b.excused() || b.shell()+b.Notes["file"]+b.Notes["first"]+b.Notes["then"] == "" {
				continue
			}
			if sh == nil {
				sh = newShell(t, programs)
			}
			if name := b.Notes["file"]; name != "" {
				saveIn(t, sh.folder, name, b.Text)
			}
			if err := sh.run(b); err != nil {
				t.Fatalf("%s: %v", b.Place, err)
			}
		}
	})
}

// programs remembers the path of each main package's program, so that Go is asked only once.
type programs map[string]string

func (p programs) path(t *testing.T, pkg string) string {
	if p[pkg] == "" {
		p[pkg] = program.Build(t, pkg)
	}
	return p[pkg]
}

// shell is a reader who types a page's blocks in order, and opens another
// terminal for each command that goes on running. Its robots and its MQTT
// clients are all given a broker of the test's own.
type shell struct {
	t        *testing.T
	folder   string
	programs programs
	runner   *interp.Runner
	screen   *mqtttest.Output
	broker   string
	watcher  *mqtttest.Client

	background bool        // the current statement ends in &
	earlier    []*terminal // those of earlier blocks, until a block opens its own
	terminals  []*terminal
	listeners  errgroup.Group // each mosquitto_sub of the current block, until it hears something
}

func newShell(t *testing.T, programs programs) *shell {
	sh := &shell{t: t, folder: newFolder(t), programs: programs, screen: &mqtttest.Output{}, broker: mqtttest.StartMosquitto(t)}
	sh.watcher = mqtttest.Connect(t, sh.broker, "cognet/#")
	sh.runner = must(interp.New(
		interp.Params("-u", "-o", "pipefail"), interp.Dir(sh.folder), interp.StdIO(nil, sh.screen, sh.screen),
		interp.Env(expand.ListEnviron()),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return sh.exec }),
	))
	t.Cleanup(func() {
		if sh.close(slices.Concat(sh.earlier, sh.terminals)); t.Failed() {
			t.Logf("the page's commands printed:\n%s", sh.screen)
		}
	})
	return sh
}

func (sh *shell) run(b Block) error {
	script := b.Notes["first"] + "\n" + b.shell() + "\n" + b.Notes["then"]
	file, err := syntax.NewParser().Parse(strings.NewReader(confine(sh.folder, script)), "")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(sh.t.Context(), 2*mqtttest.Patience)
	defer cancel()
	sh.earlier, sh.terminals = slices.Concat(sh.earlier, sh.terminals), nil
	for i, statement := range file.Stmts {
		sh.background, statement.Background = statement.Background, false
		before := len(sh.screen.String())
		err := sh.runner.Run(ctx, statement)
		if want := b.Notes["fails"]; want != "" && i == len(file.Stmts)-1 {
			if !errors.Is(err, interp.ExitStatus(1)) || !strings.Contains(sh.screen.String()[before:], want) {
				return errors.Join(fmt.Errorf("it should exit with 1 and say %q", want), err)
			}
		} else if err != nil {
			return err
		}
	}
	if err := sh.listeners.Wait(); err != nil {
		return err
	}
	for _, open := range slices.Concat(sh.earlier, sh.terminals) {
		if err := open.check(sh.watcher); err != nil {
			return err
		}
	}
	return nil
}

func (sh *shell) exec(ctx context.Context, words []string) error {
	fmt.Fprintln(sh.screen, "$", strings.Join(words, " "))
	host, port, _ := strings.Cut(strings.TrimPrefix(sh.broker, "tcp://"), ":")
	if pkg, args, ok := Program(words); ok {
		return sh.cognet(ctx, pkg, args)
	}
	switch {
	case sh.leaves(words):
	case strings.HasPrefix(words[0], "mosquitto_") && len(sh.earlier)+len(sh.terminals) == 0:
		return errors.New("no robot is running: start one in a note, as in first: cognet run configs/rover.yaml --sim")
	case words[0] == "mosquitto_sub" && !slices.Contains(words, "-C"):
		listener := sh.command(ctx, append(words, "-h", host, "-p", port, "-C", "1"))
		sh.listeners.Go(func() error {
			if err := listener.Run(); err != nil {
				return fmt.Errorf("%q heard nothing: %w", words, err)
			}
			return nil
		})
		return nil
	case words[0] == "mosquitto_sub" || words[0] == "mosquitto_pub":
		return sh.untilHeard(ctx, append(words, "-h", host, "-p", port, "-q", "1"))
	case words[0] == "curl":
		return status(sh.command(ctx, append(words, "--fail", "--silent", "--show-error")).Run())
	case slices.Contains(harmless, words[0]):
		return status(sh.command(ctx, words).Run())
	}
	return fmt.Errorf("a test does not run %q: give the block a note that says why it is not run", words)
}

// untilHeard sends a message until the listeners before it have heard of its
// effect, since nothing tells when they have subscribed.
func (sh *shell) untilHeard(ctx context.Context, words []string) error {
	heard := make(chan error, 1)
	go func() { heard <- sh.listeners.Wait() }()
	for {
		if err := sh.command(ctx, words).Run(); err != nil {
			return status(err)
		}
		select {
		case err := <-heard:
			return err
		case <-time.After(time.Second):
		}
	}
}

// leaves reports whether a command names an address that is not one of the page's robots'.
func (sh *shell) leaves(words []string) bool {
	ours := func(word string) bool {
		return slices.ContainsFunc(slices.Concat(sh.earlier, sh.terminals), func(t *terminal) bool { return t.api != "" && strings.HasPrefix(word, t.api+"/") })
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "--url") || (strings.Contains(word, "://") || strings.Contains(word, "0.0.0.0")) && !ours(word)
	}) || words[0] == "curl" && !slices.ContainsFunc(words, ours)
}

func (sh *shell) cognet(ctx context.Context, pkg string, args []string) error {
	dir := interp.HandlerCtx(ctx).Dir
	if len(args) == 0 || sh.leaves(args) || sh.needsHardware(dir, args) {
		return fmt.Errorf("%q needs hardware or another machine: give the block a note that says why it is not run", args)
	}
	if pkg != "" {
		pkg = must(filepath.Rel(sh.folder, filepath.Join(dir, pkg)))
	}
	words := append([]string{sh.programs.path(sh.t, cmp.Or(pkg, "cmd/cognet"))}, args...)
	if args[0] == "run" {
		// The limits on the link are long, so that a slow machine is not taken for a bad one.
		for _, o := range []string{"mqtt.broker=" + sh.broker, "mqtt.max_delay=1m", "mqtt.keep_alive=30s", "api.listen=127.0.0.1:0"} {
			words = append(words, "--set", o)
		}
	}
	serves := args[0] == "run" || len(args) > 1 && args[1] == "serve"
	if serves {
		sh.close(sh.earlier)
		sh.earlier = nil
	}
	if !sh.background && (!serves || slices.Contains(args, "--for")) {
		return status(sh.command(ctx, words).Run())
	}
	sh.watcher.Forget()
	open, err := openTerminal(sh.command(context.WithoutCancel(ctx), words))
	if err != nil {
		return err
	}
	sh.terminals = append(sh.terminals, open)
	return open.ready(sh.t, sh.watcher)
}

// needsHardware reports whether a command would open a device that is not an emulator's.
func (sh *shell) needsHardware(dir string, args []string) bool {
	emulated := func(arg string) bool { return strings.Contains(arg, sh.folder+"/tmp/") }
	switch {
	case slices.Contains(args, "--sim"):
		return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "sim.real") })
	case args[0] == "run" && len(args) > 1:
		var overrides []string
		for i, arg := range args[1:] {
			if args[i] == "--set" {
				overrides = append(overrides, arg)
			}
		}
		c, _ := robot.Load(filepath.Join(dir, args[1]), robot.Extensions{}, overrides...) // its own program judges it
		if c == nil {
			return true
		}
		for _, m := range c.Motors {
			if !emulated(m.Port) {
				return true
			}
		}
		return len(c.IMUs)+len(c.Cameras)+len(c.Buttons)+len(c.Sensors) > 0
	case slices.Contains([]string{"scan", "doctor", "calibrate"}, args[0]):
		return true
	}
	return (args[0] == "stop" || args[0] == "motor" || slices.Contains(args, "--real")) && !slices.ContainsFunc(args, emulated)
}

// command passes on none of the test's environment that could name another robot or a proxy.
func (sh *shell) command(ctx context.Context, words []string) *exec.Cmd {
	handler := interp.HandlerCtx(ctx)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Env = handler.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + sh.folder, "TMPDIR=" + sh.folder}
	// In the page's own home, rustup would find no compiler, and cognet nothing that it had built.
	rustup := cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup"))
	command.Env = append(command.Env, "RUSTUP_HOME="+rustup, "XDG_CACHE_HOME="+must(os.UserCacheDir()))
	command.Stdin, command.Stdout, command.Stderr = handler.Stdin, handler.Stdout, handler.Stderr
	return command
}

func (sh *shell) close(terminals []*terminal) {
	for _, open := range slices.Backward(terminals) {
		if err := open.close(); err != nil {
			sh.t.Error(err)
		}
	}
}

// status lets the script see a program's exit status.
func status(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return interp.ExitStatus(exit.ExitCode())
	}
	return err
}
