package mqtttest

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

const robotVariable = "COGNET_TEST_ROBOT"

// Main is TestMain for tests that use RunRobot: started by that, the test
// binary is the program whose main is given.
func Main(m *testing.M, main func()) {
	if os.Getenv(robotVariable) != "" {
		main()
	}
	m.Run()
}

// StartMosquitto starts a broker that lasts as long as the test, and returns its URL.
func StartMosquitto(t testing.TB) string {
	t.Helper()
	m, err := NewMosquitto(t.TempDir(), "")
	if err == nil {
		err = m.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Kill)
	return m.URL()
}

// RunRobot runs a simulated robot on a broker, in a process of its own. Its
// limits on the link are long, so that a slow machine is not taken for a bad one.
func RunRobot(t testing.TB, config, broker string, overrides ...string) *os.Process {
	t.Helper()
	args := []string{"run", config, "--sim"}
	settings := []string{"mqtt.broker=" + broker, "mqtt.max_delay=1m", "mqtt.keep_alive=30s", "api.listen=off", "state_dir=" + t.TempDir()}
	for _, o := range append(settings, overrides...) {
		args = append(args, "--set", o)
	}
	command := exec.Command(os.Args[0], args...)
	command.Env = append(os.Environ(), robotVariable+"=1")
	return Start(t, command)
}

// Start runs a program until the test ends, and shows its output if that fails.
func Start(t testing.TB, command *exec.Cmd) *os.Process {
	t.Helper()
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // it may have ended already
		_ = command.Wait()
		if t.Failed() {
			t.Logf("%v:\n%s", command.Args, &output)
		}
	})
	return command.Process
}
