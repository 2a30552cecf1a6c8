//go:build integration

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func unusedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func runStop(w wheels, settings ...string) (string, error) {
	command := exec.Command(os.Args[0], "stop", feetechRover)
	for _, s := range append([]string{"name=rover", "motors.base.port=" + filepath.Join(w.links, "base")}, settings...) {
		command.Args = append(command.Args, "--set", s)
	}
	command.Env = append(os.Environ(), asMain+"=1", "GORACE=atexit_sleep_ms=0")
	out, err := command.CombinedOutput()
	return string(out), err
}

func TestStopEngagesTheRobotThatHoldsThePortAndNoSimulator(t *testing.T) {
	w, state := serveFeetech(t), "state_dir="+t.TempDir()
	simulators := "api.listen=" + unusedAddress(t)
	simulator := w.command(state, simulators, "mqtt.broker=off")
	simulator.Args = append(simulator.Args, "--sim")
	simulator.start()
	mqtttest.Until(t, "the simulator", func() bool { return strings.Contains(simulator.said(), "device is ok") })

	deaf := w.command(state).start()
	w.drive()
	if out, err := runStop(w, state, simulators); err == nil || !strings.Contains(out, "safety/stop") || !strings.Contains(out, "not known to have stopped: elbow, left, right") {
		t.Fatalf("with only a simulator's API to reach, got %v:\n%s", err, out)
	}
	_ = deaf.Process.Kill()
	_ = deaf.Wait()
	w.awaitStill("after the kill")

	const listen = "api.listen=127.0.0.1:0" // so only the state folder tells where it is
	w.command(state, listen).start()
	w.drive()
	if out, err := runStop(w, state, listen); err != nil || !strings.Contains(out, "stopped elbow, left, right, by engaging") {
		t.Fatalf("%v:\n%s", err, out)
	}
	w.awaitStill("on cognet stop")
	w.await("self/safety/status", `"latched":true`)
}

func TestStopLatchesARobotThatHasLostItsController(t *testing.T) {
	for name, stopsWith := range map[string]string{"by its name": "name=rover", "by its config's path": "name=other"} {
		t.Run(name, func(t *testing.T) {
			w := wheels{hardware{t, t.TempDir()}, startBroker(t), t} // nothing is at the port
			state := "state_dir=" + t.TempDir()
			simulator := w.command(state, "api.listen=127.0.0.1:0", "mqtt.broker=off")
			simulator.Args = append(simulator.Args, "--sim")
			simulator.start()
			mqtttest.Until(t, "the simulator", func() bool { return strings.Contains(simulator.said(), "device is ok") })
			w.command(state, "api.listen=127.0.0.1:0").start()
			w.await("self/safety/status", `"latched":false`)

			out, err := runStop(w, state, stopsWith)
			if err == nil || !strings.Contains(out, "engaged the running robot's safety/stop, but") || !strings.Contains(out, "not known to have stopped") {
				t.Fatalf("%v:\n%s", err, out)
			}
			w.await("self/safety/status", `"latched":true`)
			if strings.Contains(simulator.said(), "safety/stop") {
				t.Errorf("the simulator was stopped too:\n%s", simulator.said())
			}
		})
	}
}
