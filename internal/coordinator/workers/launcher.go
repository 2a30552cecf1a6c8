package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/sdk"
)

const (
	firstBackoff = 200 * time.Millisecond
	lastBackoff  = 10 * time.Second
	steadyAfter  = 30 * time.Second // a worker that lived this long starts again at the first backoff
	exitRefused  = 78               // the exit code of an SDK that the robot refused
)

// Launcher runs system files as workers. It provides the SDK and the generated
// components, so a project need not have been prepared.
type Launcher struct {
	Catalog  *codegen.Catalog
	Scratch  string // the folder that those are written to
	Dir      string // the workers' working folder; empty for ours
	Python   string // the programs; found if empty
	Node     string
	Prebuilt string // the folder of Rust systems that were built elsewhere; if empty, they are built here
	Log      *slog.Logger

	writing  sync.Mutex
	programs sync.Map // the path of each Rust file's program, once it is known
}

// Launch keeps a worker running for each file until the hub is closed. They
// attach through a loopback port and a token of their own, so they work
// whatever the API's settings are, and cannot use it.
func (h *Hub) Launch(l *Launcher, files []string) error {
	if len(files) == 0 {
		return nil
	}
	url, token, err := h.serveLoopback()
	if err != nil {
		return err
	}
	for _, file := range files {
		name, err := codegen.SystemName(file)
		if err != nil {
			return err
		}
		w := launched{launcher: l, file: file, name: name, url: url, token: token, hub: h, hung: make(chan struct{}, 1)}
		h.mu.Lock()
		h.hangs[name] = w.hung
		h.mu.Unlock()
		h.serving.Go(func() { _ = w.supervise(h.closed, func(error) bool { return false }) }) // it never gives up
	}
	return nil
}

// abandonStart ends a worker that hung before it could attach, and so before a
// run could show it.
func (h *Hub) abandonStart(name string) {
	if !slices.Contains(h.Connected(), name) {
		h.options.Log.Warn("worker did not attach in time: if it needs longer, raise workers.hang_limit", "system", name, "limit", h.startLimit)
		h.reportHang(name)
	}
}

// AwaitLaunched waits until every worker that Launch started is attached.
func (h *Hub) AwaitLaunched(ctx context.Context) error {
	for {
		h.mu.Lock()
		attached := h.attached
		missing := slices.DeleteFunc(slices.Sorted(maps.Keys(h.hangs)), func(name string) bool { return h.workers[name] != nil })
		h.mu.Unlock()
		if len(missing) == 0 {
			return nil
		}
		select {
		case <-attached:
		case <-ctx.Done():
			return fmt.Errorf("the worker of %s did not attach: see its log for the cause", strings.Join(missing, " and "))
		}
	}
}

// Attach keeps one file's worker running for the robot at a WebSocket URL, until
// ctx ends, the robot refuses it or it cannot be started at all.
func (l *Launcher) Attach(ctx context.Context, file, url, token string) error {
	name, err := codegen.SystemName(file)
	if err != nil {
		return err
	}
	w := launched{launcher: l, file: file, name: name, url: url, token: token}
	return w.supervise(ctx, func(err error) bool {
		exit, ran := errors.AsType[*exec.ExitError](err)
		return !ran && err != nil || ran && exit.ExitCode() == exitRefused
	})
}

// launched is one system file's worker, through all its restarts.
type launched struct {
	launcher   *Launcher
	file, name string
	url, token string
	hung       chan struct{}
	hub        *Hub // nil if the robot is elsewhere
}

func (w launched) supervise(ctx context.Context, hopeless func(error) bool) error {
	log := w.launcher.Log.With("system", w.name)
	for backoff := firstBackoff; ; backoff = min(2*backoff, lastBackoff) {
		started := time.Now()
		err := w.runOnce(ctx, log)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // It was asked to end.
		}
		if hopeless(err) {
			return fmt.Errorf("%s cannot go on: %w", w.name, err)
		}
		if time.Since(started) > steadyAfter {
			backoff = firstBackoff
		}
		log.Warn("worker ended", "cause", cmp.Or(err, errors.New("it exited")), "restart_in", backoff)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(backoff):
		}
	}
}

func (w launched) runOnce(ctx context.Context, log *slog.Logger) error {
	cmd, err := w.command(ctx)
	if err != nil {
		return err
	}
	select {
	case <-w.hung: // of the process before this one
	default:
	}
	if w.hub != nil {
		defer time.AfterFunc(w.hub.startLimit, func() { w.hub.abandonStart(w.name) }).Stop()
	}
	return runProcess(ctx, cmd, w.hung, log)
}

// command builds a Rust system if it must, so no time limit may be running.
func (w launched) command(ctx context.Context) (*exec.Cmd, error) {
	// The token is in the environment because any user can read a command line.
	env := append(childEnvironment(), "COGNET_WORKER_URL="+w.url, "COGNET_TOKEN="+w.token)
	var cmd *exec.Cmd
	if isRust(w.file) {
		program, err := w.launcher.rustProgram(ctx, w.file)
		if err != nil {
			return nil, err
		}
		cmd = exec.Command(program, w.name)
		cmd.Env, cmd.Dir = env, w.launcher.Dir
		return cmd, nil
	}
	file, err := filepath.Abs(w.file)
	if err != nil {
		return nil, err
	}
	scratch, err := w.launcher.provide()
	if err != nil {
		return nil, fmt.Errorf("writing the SDK: %w", err)
	}
	if filepath.Ext(file) == ".py" {
		python, err := w.launcher.findPython(ctx, file)
		if err != nil {
			return nil, err
		}
		paths := append([]string{filepath.Join(scratch, "python")}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
		env = append(env, "PYTHONPATH="+strings.Join(paths, string(filepath.ListSeparator)))
		cmd = exec.Command(python, "-u", "-m", "cognet", file)
	} else {
		node, err := findProgram(cmp.Or(w.launcher.Node, "node"))
		if err != nil {
			return nil, fmt.Errorf("%w: install Node 20.10 or later, or set workers.node", err)
		}
		cmd = exec.Command(node, "--experimental-websocket", "--enable-source-maps", "--no-warnings",
			filepath.Join(scratch, "typescript/runtime/start.mjs"), w.name, file)
	}
	cmd.Env, cmd.Dir = env, w.launcher.Dir
	return cmd, nil
}

// childEnvironment is ours without NOTIFY_SOCKET, so that no child can feed systemd's watchdog.
func childEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "NOTIFY_SOCKET=") })
}

// provide writes the SDK and the generated components to the scratch folder. It is called
// before every start, in case the folder was cleaned out.
func (l *Launcher) provide() (string, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	files, err := l.Catalog.Generate()
	if err == nil {
		err = files.Include(sdk.NodeRuntime)
	}
	if err == nil {
		_, err = files.Write(l.Scratch)
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(l.Scratch)
}

func findProgram(name string) (string, error) {
	found, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(found)
}

// findPython takes a .venv above the file, or else the first Python that has
// what the SDK needs: the one on the PATH is often not the one that apt serves.
func (l *Launcher) findPython(ctx context.Context, file string) (string, error) {
	if l.Python != "" {
		return findProgram(l.Python)
	}
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if python, err := findProgram(filepath.Join(dir, ".venv/bin/python")); err == nil {
			return python, nil
		}
	}
	const probe = `import sys, importlib.util as u; sys.exit(not (u.find_spec("numpy") and u.find_spec("websockets")))`
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		python, err := findProgram(name)
		if err == nil && inheritNothing(exec.CommandContext(ctx, python, "-c", probe)).Run() == nil {
			return python, nil
		}
	}
	return "", errors.New("no python3 has both numpy and websockets: install them (apt install python3-numpy python3-websockets), or set workers.python")
}
