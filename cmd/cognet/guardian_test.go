//go:build integration

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/cli"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

const (
	feetechRover = "../../hil/scenarios/robots/feetech.yaml"
	// asOwnProgram makes the test binary a user's program, whose protocol hangs
	// once the file that the variable names exists.
	asOwnProgram = "COGNET_TEST_AS_OWN_PROGRAM"
)

func init() {
	if os.Getenv(asOwnProgram) != "" {
		builtIn := motor.Protocols()
		cli.Main(cli.Protocols(ownProtocol{builtIn[slices.IndexFunc(builtIn, func(p motor.Protocol) bool { return p.Spec().Name == "feetech" })]}))
	}
}

type ownProtocol struct{ motor.Protocol }

func (p ownProtocol) Spec() motor.Spec {
	spec := p.Protocol.Spec()
	spec.Name = "own"
	return spec
}

func (p ownProtocol) Open(link *motor.Link, setup motor.Setup) (motor.Controller, error) {
	c, err := p.Protocol.Open(link, setup)
	return ownController{c}, err
}

type ownController struct{ motor.Controller }

func (c ownController) Read(readings []motor.Reading) error {
	if _, err := os.Stat(os.Getenv(asOwnProgram)); err == nil {
		select {}
	}
	return c.Controller.Read(readings)
}

// wheels are Feetech wheels under "cognet hil serve", and a broker to drive them through.
type wheels struct {
	hardware
	*broker
	t *testing.T
}

func serveFeetech(t *testing.T) wheels {
	w := wheels{hardware{t, t.TempDir()}, startBroker(t), t}
	cognet(t, "hil", "serve", feetechRover, "--links", w.links)
	mqtttest.Until(t, "the pty", func() bool {
		_, err := os.Stat(filepath.Join(w.links, "base"))
		return err == nil
	})
	return w
}

// guarded is a robot in a process group of its own.
type guarded struct {
	*exec.Cmd
	t   *testing.T
	log string
}

// command describes a robot on these wheels, and does not start it.
func (w wheels) command(settings ...string) *guarded {
	args := []string{"run", feetechRover}
	for _, s := range append([]string{
		"name=rover", "motors.base.port=" + filepath.Join(w.links, "base"), "motors.base.reply_timeout=200ms", "drive.max_duration=1m",
		"mqtt.broker=" + w.url, "mqtt.max_delay=1m", "mqtt.keep_alive=30s", "api.listen=off", "record.enabled=false", "state_dir=" + w.t.TempDir(),
	}, settings...) {
		args = append(args, "--set", s)
	}
	g := &guarded{Cmd: exec.Command(os.Args[0], args...), t: w.t, log: filepath.Join(w.t.TempDir(), "log")}
	log, err := os.Create(g.log)
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		if log.Close(); w.t.Failed() {
			w.t.Log(g.said())
		}
	})
	// The race detector would otherwise keep each process for a second after its exit.
	g.Env, g.Stderr = append(os.Environ(), asMain+"=1", "GORACE=atexit_sleep_ms=0"), log
	g.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return g
}

func (g *guarded) start() *guarded {
	if err := g.Start(); err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() {
		_ = g.Process.Kill()
		_ = g.Wait()
	})
	return g
}

func (g *guarded) said() string {
	text, _ := os.ReadFile(g.log)
	return string(text)
}

// guardians returns the robot's live guardians, whoever their parent is by now.
func (g *guarded) guardians() (pids []int) {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range all {
		if args, _ := os.ReadFile(path); string(args) == fmt.Sprintf("guardian\x00%d\x00", g.Process.Pid) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (g *guarded) guardian() int {
	g.t.Helper()
	pids := g.guardians()
	if len(pids) != 1 {
		g.t.Fatalf("its guardians are %v", pids)
	}
	return pids[0]
}

func (g *guarded) awaitNoGuardian() {
	g.t.Helper()
	mqtttest.Until(g.t, "the guardian to exit", func() bool { return len(g.guardians()) == 0 })
}

func (w wheels) speed() float64 {
	joints := w.truth().Joints
	return math.Max(math.Abs(joints["left"].Velocity), math.Abs(joints["right"].Velocity))
}

// drive gives a command that lasts a minute, and waits for full speed.
func (w wheels) drive() {
	w.t.Helper()
	var sent time.Time
	mqtttest.Until(w.t, "the wheels to turn", func() bool {
		if time.Since(sent) > 100*time.Millisecond {
			w.publish(teleop, `{"linear":0.15,"duration":60}`)
			sent = time.Now()
		}
		return w.speed() > 2.8
	})
}

// stillAfter returns how long the wheels take to stand still after a signal.
func (w wheels) stillAfter(pid int, signal syscall.Signal) time.Duration {
	w.t.Helper()
	began := time.Now()
	if err := syscall.Kill(pid, signal); err != nil {
		w.t.Fatal(err)
	}
	mqtttest.Until(w.t, "the wheels to stop after "+signal.String(), func() bool { return w.speed() < 0.05 })
	took := time.Since(began)
	if took > 30*time.Second {
		w.t.Fatalf("after %v the wheels stopped only because their command ran out", signal)
	}
	return took
}

func TestWheelsWithoutAWatchdogAreStillWithinHalfASecondOfASignal(t *testing.T) {
	w := serveFeetech(t)
	for _, c := range []struct {
		name   string
		signal syscall.Signal
		sign   int // -1 for the whole group
	}{
		{"SIGKILL", syscall.SIGKILL, 1}, {"SIGKILL to the group", syscall.SIGKILL, -1},
		{"SIGSTOP", syscall.SIGSTOP, 1}, {"SIGSTOP to the group", syscall.SIGSTOP, -1},
		{"SIGABRT", syscall.SIGABRT, 1},
	} {
		// Every try must stop the wheels. A loaded machine may make some of them late.
		const limit, tries = 500 * time.Millisecond, 10
		took := time.Hour
		for try := 0; try < tries && took > limit; try++ {
			robot := w.command().start()
			w.drive()
			robot.guardian()
			took = w.stillAfter(c.sign*robot.Process.Pid, c.signal)
			t.Logf("%s: still after %v", c.name, took.Round(time.Millisecond))
			robot.awaitNoGuardian()
			if err := robot.Wait(); err == nil || !strings.Contains(robot.said(), "the guardian stopped the motors") {
				t.Fatalf("%s: the robot ended with %v", c.name, err)
			}
		}
		if took > limit {
			t.Errorf("%s: the wheels were never still within %v", c.name, limit)
		}
	}
}

func TestARobotRestartedAtOnceGetsItsPortAndAShutdownLeavesNoGuardian(t *testing.T) {
	w, state := serveFeetech(t), "state_dir="+t.TempDir()
	old := w.command(state).start()
	w.drive()
	_ = old.Process.Kill()
	_ = old.Wait()
	robot := w.command(state).start()
	w.awaitStill("after the kill")
	w.drive()
	old.awaitNoGuardian()
	w.stillAfter(robot.Process.Pid, syscall.SIGTERM)
	if err := robot.Wait(); err != nil || len(robot.guardians()) > 0 || strings.Contains(robot.said(), "the guardian stopped") {
		t.Errorf("it ended with %v, and left %v", err, robot.guardians())
	}
}

func TestTheRobotStopsWhenItsGuardianIsLostAndGetsAnother(t *testing.T) {
	w := serveFeetech(t)
	robot := w.command()
	// It runs from a file that is deleted, as in an upgrade, and with a config that is.
	folder := t.TempDir()
	if out, err := exec.Command("cp", os.Args[0], feetechRover, folder).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	robot.Path, robot.Args[2] = filepath.Join(folder, filepath.Base(os.Args[0])), filepath.Join(folder, filepath.Base(feetechRover))
	robot.start()
	w.drive()
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		w.stillAfter(robot.guardian(), signal)
		w.drive()
	}
	w.stillAfter(robot.Process.Pid, syscall.SIGKILL)
	robot.awaitNoGuardian()
}

// Under the shipped unit, systemd sends its signals to both processes.
func TestTheGuardianOutlastsSystemdsSignalsAndAStalledLog(t *testing.T) {
	unit, err := os.ReadFile("../../packaging/files/cognet.service")
	if err != nil || !strings.Contains(string(unit), "\nKillMode=control-group\n") {
		t.Fatalf("under another KillMode, systemd kills the guardian before it has stopped the motors: %v", err)
	}
	w := serveFeetech(t)
	for _, readerGone := range []bool{false, true} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_ = writer.SetWriteDeadline(time.Now().Add(50 * time.Millisecond))
		_, _ = writer.Write(make([]byte, 1<<20)) // until it is full
		robot := w.command()
		robot.Stderr, robot.Env = writer, append(robot.Env, "NOTIFY_SOCKET="+filepath.Join(t.TempDir(), "notify"))
		robot.start()
		if writer.Close(); readerGone {
			reader.Close()
		}
		w.drive()
		guardian := robot.guardian()
		if environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", guardian)); err != nil || strings.Contains(string(environment), "NOTIFY_SOCKET") {
			t.Errorf("the guardian could speak to systemd: %v", err)
		}
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGABRT} {
			_ = syscall.Kill(guardian, signal)
		}
		t.Logf("still after %v", w.stillAfter(robot.Process.Pid, syscall.SIGABRT))
		robot.awaitNoGuardian()
		reader.Close()
	}
}

func TestTheGuardianSpeaksAProtocolOfYourOwnWhoseDriverHangs(t *testing.T) {
	w, hang := serveFeetech(t), filepath.Join(t.TempDir(), "hang")
	robot := w.command("motors.base.protocol=own")
	robot.Env = append(robot.Env, asOwnProgram+"="+hang)
	robot.start()
	w.drive()
	if err := os.WriteFile(hang, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w.awaitStill("when their driver hangs")
	if robot.awaitNoGuardian(); !strings.Contains(robot.said(), "no heartbeat for motors.base") {
		t.Error("the guardian does not say why")
	}
}

func TestABenchHasAGuardianAndASimulationNone(t *testing.T) {
	w := serveFeetech(t)
	simulated := w.command()
	simulated.Args = append(simulated.Args, "--sim")
	simulated.start()
	if w.await("self/safety/status", `"stopped":false`); len(simulated.guardians()) > 0 {
		t.Error("emulators that die with their process have a guardian")
	}

	config, _ := filepath.Abs(feetechRover)
	scenario := filepath.Join(t.TempDir(), "bench.yaml")
	text := "version: 1\nconfig: " + config + "\nsteps: [{hold: drive/teleop, to: {linear: 0.15}}, {always: truth.time >= 0, for: 1m}]\n"
	if err := os.WriteFile(scenario, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	bench := w.command()
	bench.Args = []string{bench.Path, "hil", "run", scenario, "--real", "base", "--move-real-motors", "--keep", t.TempDir(),
		"--set", "motors.base.port=" + filepath.Join(w.links, "base"), "--set", "mqtt.max_delay=1m"}
	bench.Env = append(bench.Env, "TMPDIR="+t.TempDir())
	bench.start()
	mqtttest.Until(t, "the wheels to turn", func() bool { return w.speed() > 2 })
	w.stillAfter(bench.Process.Pid, syscall.SIGKILL)
	bench.awaitNoGuardian()
}
