package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/vision"
)

// config leaves the tick, the recorder, the bridge and the API as they are by default.
const config = `version: 1
name: eye
cameras: {front: {source: %q}}
tracker: {enabled: %t}
mqtt: {broker: embedded, listen: %q}
api: {listen: "127.0.0.1:0"}
state_dir: %q
`

// buildWithOpenCV uses the tags that scripts/bench gives it.
func buildWithOpenCV(dir string) (string, error) {
	tags := os.Getenv("OPENCV_TAGS")
	if tags == "" {
		return "", errors.New("OPENCV_TAGS is not set: run ./scripts/bench camera")
	}
	program := filepath.Join(dir, "cognet-opencv")
	if out, err := exec.Command("go", "build", "-tags", tags, "-o", program, "../cmd/cognet").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building cognet with OpenCV: %w: %s", err, out)
	}
	return program, nil
}

// robot is a running cognet with one camera, and a viewer of its preview.
type robot struct {
	dir      string
	tracks   bool
	previews atomic.Int64
}

// progress is how far a robot has come.
type progress struct{ frames, tracked, previews int64 }

// runRobot returns the CPU seconds that cognet takes for the frames. It fails if cognet did less than all of the work.
func runRobot(program, source string, tracks bool) (seconds float64, err error) {
	r := &robot{tracks: tracks}
	if r.dir, err = os.MkdirTemp("", "cognet-camera"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(r.dir)
	broker, err := mqtttest.FreeAddress()
	if err != nil {
		return 0, err
	}
	path := filepath.Join(r.dir, "robot.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, config, source, tracks, broker, r.dir), 0o600); err != nil {
		return 0, err
	}
	running, err := process.Start(exec.Command(program, "run", path))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, running.Stop()) }()
	if err := r.awaitWarmUp(); err != nil {
		return 0, err
	}
	viewer := mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://" + broker))
	if token := viewer.Connect(); token.Wait() && token.Error() != nil {
		return 0, token.Error()
	}
	defer viewer.Disconnect(0)
	viewer.Subscribe("cognet/eye/front/vision/preview/jpeg", 0, func(mqtt.Client, mqtt.Message) { r.previews.Add(1) }).Wait()
	return r.measure(running)
}

func (r *robot) awaitWarmUp() error {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(200 * time.Millisecond) {
		p, err := r.progress()
		if err == nil && p.frames >= warmUp {
			return nil
		} else if time.Now().After(deadline) {
			return errors.Join(errors.New("the robot's camera did not start"), err)
		}
	}
}

func (r *robot) measure(running *process.Process) (float64, error) {
	before, err1 := r.progress()
	usage, err2 := running.During(func() { time.Sleep(frames * time.Second / fps) })
	after, err3 := r.progress()
	if err := errors.Join(err1, err2, err3); err != nil {
		return 0, err
	}
	// The counts are not read at one instant, and a frame may be under way at each end.
	const slack = 2
	got, tracked, previews := after.frames-before.frames, after.tracked-before.tracked, after.previews-before.previews
	if got < frames-slack || r.tracks && tracked < got-slack || previews < 5*frames/fps-slack {
		return 0, fmt.Errorf("in the time of %d frames, and %v of CPU, cognet read %d, tracked %d and showed %d previews", frames, usage.CPU, got, tracked, previews)
	}
	return usage.CPU.Seconds(), nil
}

func (r *robot) progress() (progress, error) {
	var camera struct {
		Components struct {
			Frame struct{ Sequence int64 } `json:"vision/frame"`
			Blobs vision.Blobs             `json:"vision/blobs"`
		}
	}
	var tracker struct {
		Runs     int64 `json:"execution_count"`
		Failures int64 `json:"error_count"`
	}
	err := r.get("entities/front", &camera)
	if err == nil && r.tracks {
		err = r.get("systems/blobs/stats", &tracker) // it runs once for each frame that it is given
		if ball := camera.Components.Blobs.Largest; err == nil && (ball.Area < 0.005 || ball.Area > 0.02) {
			err = fmt.Errorf("the tracker does not see the ball: %+v", camera.Components.Blobs)
		}
	}
	return progress{camera.Components.Frame.Sequence, tracker.Runs - tracker.Failures, r.previews.Load()}, err
}

func (r *robot) get(route string, reply any) error {
	address, token, err := process.API(r.dir)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodGet, address+"/api/v1/ecs/eye/"+route, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", route, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
