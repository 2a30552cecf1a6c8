//go:build integration

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

const (
	rover  = "../../configs/rover.yaml"
	asMain = "COGNET_TEST_AS_MAIN"
)

// The tests run their own binary as the cognet command, in processes of its own.
func TestMain(m *testing.M) {
	if os.Getenv(asMain) != "" {
		main()
	}
	os.Exit(m.Run())
}

func start(t *testing.T, command *exec.Cmd) *exec.Cmd {
	t.Helper()
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return command
}

func cognet(t *testing.T, args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], args...)
	command.Env, command.Stderr = append(os.Environ(), asMain+"=1"), t.Output()
	return start(t, command)
}

// broker is Debian's Mosquitto, used through its own command-line clients.
type broker struct {
	t         *testing.T
	url, port string

	mu     sync.Mutex
	latest map[string]string
	heard  func(topic, payload string)
}

func startBroker(t *testing.T) *broker {
	m, err := mqtttest.NewMosquitto(t.TempDir(), "")
	if err == nil {
		err = m.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Kill)
	b := &broker{t: t, url: m.URL(), port: m.Address[strings.LastIndexByte(m.Address, ':')+1:], latest: map[string]string{}}
	sub := exec.Command("mosquitto_sub", "-h", "127.0.0.1", "-p", b.port, "-v", "-t", "cognet/rover/+/+/+", "-t", "cognet/rover/+")
	out, err := sub.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, sub)
	go func() {
		lines := bufio.NewScanner(out)
		for lines.Scan() {
			topic, payload, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "cognet/rover/"), " ")
			b.mu.Lock()
			if b.latest[topic] = payload; b.heard != nil {
				b.heard(topic, payload)
			}
			b.mu.Unlock()
		}
	}()
	return b
}

// run starts a robot on this broker, and waits until it may move.
func (b *broker) run(args ...string) *exec.Cmd {
	b.t.Helper()
	b.mu.Lock()
	clear(b.latest)
	b.mu.Unlock()
	robot := cognet(b.t, append([]string{
		"run", rover, "--set", "mqtt.broker=" + b.url, "--set", "mqtt.max_delay=1m", "--set", "mqtt.keep_alive=30s",
		"--set", "api.listen=off", "--set", "state_dir=" + b.t.TempDir(),
	}, args...)...)
	b.await("status", "online")
	b.await("self/safety/status", `"stopped":false`)
	return robot
}

func (b *broker) publish(topic, payload string, flags ...string) {
	b.t.Helper()
	args := append([]string{"-h", "127.0.0.1", "-p", b.port, "-t", "cognet/rover/" + topic, "-m", payload}, flags...)
	if out, err := exec.Command("mosquitto_pub", args...).CombinedOutput(); err != nil {
		b.t.Fatalf("%v: %s", err, out)
	}
}

func (b *broker) last(topic string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.latest[topic]
}

func (b *broker) await(topic, text string) {
	b.t.Helper()
	mqtttest.Until(b.t, text+" on "+topic, func() bool { return strings.Contains(b.last(topic), text) })
}

// decode reads the last payload of a topic, which is zero until there is one.
func decode[T any](b *broker, topic string) (value T) {
	_ = json.Unmarshal([]byte(b.last(topic)), &value)
	return value
}
