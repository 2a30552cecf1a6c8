package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

// memory runs the static binary against Mosquitto, with recording, the API and
// the emulators inside it, driving in a circle. A million ticks are reached by
// ticking at 5 kHz, which gives the recorder 50 times its usual work.
func memory() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program, err := process.Build(dir, "../cmd/cognet")
	if err != nil {
		return nil, err
	}
	broker, err := mqtttest.NewMosquitto(dir, "")
	if err == nil {
		err = broker.Start()
	}
	if err != nil {
		return nil, err
	}
	defer broker.Kill()

	usual, err1 := resident(program, broker.URL(), "10ms", 4000)
	long, err2 := resident(program, broker.URL(), "200us", 1_000_000)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	quarter := len(long) / 4
	early, late := report.Percentile(long[quarter:2*quarter], 50), report.Percentile(long[3*quarter:], 50)
	const work = "Stock rover without camera, on an outside broker: resident memory"
	return []report.Row{
		{Work: work, Ours: fmt.Sprintf("%.1f MiB", slices.Max(usual)), Result: "peak at 100 Hz", Target: "under 40 MiB", Met: slices.Max(usual) < 40},
		{
			Work: "The same over a million ticks", Ours: fmt.Sprintf("%.1f MiB in the last quarter", late), Baseline: fmt.Sprintf("the second quarter: %.1f MiB", early),
			Result: fmt.Sprintf("%+.1f%%, peak %.1f MiB", 100*(late/early-1), slices.Max(long)), Target: "flat (5%), under 40 MiB", Met: late/early < 1.05 && slices.Max(long) < 40,
		},
	}, nil
}

// resident samples the robot's memory, in MiB, until it has made so many ticks.
func resident(program, broker, tick string, ticks uint64) (samples []float64, err error) {
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(broker))
	if token := client.Connect(); token.Wait() && token.Error() != nil {
		return nil, token.Error()
	}
	defer client.Disconnect(0)
	var reached atomic.Uint64
	client.Subscribe("cognet/rover/self/body/attitude", 0, func(_ mqtt.Client, m mqtt.Message) {
		var stamp struct {
			Tick uint64 `json:"_tick"`
		}
		if json.Unmarshal(m.Payload(), &stamp) == nil {
			reached.Store(stamp.Tick)
		}
	}).Wait()
	robot := exec.Command(program, "run", rover, "--sim", "--for", "10m", "--set", "cameras=null", "--set", "tick="+tick,
		"--set", "mqtt.broker="+broker, "--set", "api.listen=127.0.0.1:0", "--set", "state_dir="+filepath.Dir(program))
	if err := robot.Start(); err != nil {
		return nil, err
	}
	for err == nil && reached.Load() < ticks {
		time.Sleep(100 * time.Millisecond)
		client.Publish("cognet/rover/self/drive/teleop/set", 0, false, `{"linear":0.3,"angular":0.5}`)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", robot.Process.Pid))
		_, rest, _ := strings.Cut(string(status), "VmRSS:")
		var kib float64
		if _, err = fmt.Sscan(rest, &kib); err != nil {
			err = fmt.Errorf("the robot ended at tick %d", reached.Load())
		}
		samples = append(samples, kib/1024)
	}
	return samples, errors.Join(err, robot.Process.Signal(os.Interrupt), robot.Wait())
}
