package coordinator_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	patience  = 25 * time.Second
	roverPath = "/api/v1/ecs/rover/"
)

// Note and Tag are inputs that any entity may hold.
type (
	Note struct {
		Text  string  `json:"text"`
		Count int     `json:"count" max:"10"`
		Bytes []int32 `json:"bytes"`
	}
	Tag struct{}
)

var extensions = robot.Extensions{Components: []engine.Component{engine.ComponentOf(Note{}), engine.ComponentOf(Tag{})}}

// afterTests ends what the tests share.
var afterTests = func() {}

// The tests mostly wait for ticks, so more can run at once than there are cores.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "5"); err != nil {
		panic(err)
	}
	m.Run()
	afterTests()
}

// rig is the simulated rover on the real clock, with its API on a free port.
type rig struct {
	*testing.T
	dir, url, token string
	robot           *robot.Robot
	sim             *sim.Rig
	stop            func()

	hanging  sync.RWMutex // held to hang the tick
	commands atomic.Int64 // ticks in which the base was told to move
}

func newRover(t *testing.T, overrides ...string) *rig {
	t.Parallel()
	return startRover(t, t.TempDir(), overrides...)
}

func startRover(t *testing.T, dir string, overrides ...string) *rig {
	return startRobot(t, "rover", dir, append([]string{"cameras=null", "drive.max_duration=1m", "inputs=[drive/teleop, note, tag]"}, overrides...)...)
}

func loadRobot(name, dir string, overrides ...string) (*robot.Config, error) {
	return robot.Load("../../configs/"+name+".yaml", extensions,
		append([]string{"state_dir=" + dir, "api.listen=127.0.0.1:0", "mqtt.broker=off", "record.enabled=false"}, overrides...)...)
}

func startRobot(t *testing.T, name, dir string, overrides ...string) *rig {
	t.Helper()
	r, wall := &rig{T: t, dir: dir}, clock.NewReal()
	config, err := loadRobot(name, dir, overrides...)
	r.must(err)
	r.sim, err = sim.New(config, sim.Options{Clock: wall})
	r.must(err)
	r.robot, err = robot.New(config, robot.Options{
		Buses: r.sim, Cameras: r.sim.OpenCamera, Clock: wall, Sim: true,
		BeforeRun: func(system string) {
			if system == "control/guard" {
				r.hanging.RLock()
				defer r.hanging.RUnlock()
			}
		},
		AfterTick: func(w *engine.World) {
			if twist, _ := engine.Get[drive.Twist](w, engine.Self); twist != (drive.Twist{}) {
				r.commands.Add(1)
			}
		},
	})
	r.must(err)
	r.stop = sync.OnceFunc(func() {
		if err := r.robot.Stop(); err != nil {
			t.Error(err)
		}
		r.sim.Close()
	})
	t.Cleanup(r.stop)
	r.must(r.robot.Start())
	for _, e := range r.robot.Endpoints() {
		if u, err := url.Parse(e.Address); err == nil && e.Name == "dashboard" {
			r.url, r.token = "http://"+u.Host, u.Query().Get("token")
		}
	}
	return r
}

func (r *rig) restart(overrides ...string) *rig {
	r.stop()
	return startRover(r.T, r.dir, overrides...)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	r.pollUntil(5*time.Millisecond, what, holds)
}

func (r *rig) pollUntil(interval time.Duration, what string, holds func() bool) {
	r.Helper()
	poll := time.NewTicker(interval)
	defer poll.Stop()
	for deadline := time.Now().Add(patience); !holds(); <-poll.C {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain until %s", what)
		}
	}
}

func (r *rig) waitTicks(n uint64) {
	r.Helper()
	end := r.robot.Status().Tick + n
	r.until("ticks pass", func() bool { return r.robot.Status().Tick >= end })
}

// hang holds the tick until the returned function is called.
func (r *rig) hang() (resume func()) {
	r.hanging.Lock()
	resume = sync.OnceFunc(r.hanging.Unlock)
	r.Cleanup(resume)
	r.until("the tick hangs", func() bool { return r.robot.Status().Hung != "" })
	return resume
}

func (r *rig) wheelSpeed() float64 {
	joints := r.sim.Truth().Joints
	return max(math.Abs(joints["left"].Velocity), math.Abs(joints["right"].Velocity))
}

// drive gets the rover moving on a command that would outlast the test.
func (r *rig) drive() {
	r.Helper()
	r.until("the wheels turn", func() bool {
		r.set("self", `"drive/teleop": {"linear": 0.3, "duration": 60}`)
		return r.wheelSpeed() > 3
	})
}

func (r *rig) awaitHalt() {
	r.Helper()
	began := time.Now()
	r.until("the wheels halt", func() bool { return r.wheelSpeed() < 0.05 })
	if time.Since(began) > patience/2 {
		r.Fatal("the wheels halted only when their command ran out")
	}
}

func (r *rig) expectNoCommand() {
	r.Helper()
	before := r.commands.Load()
	r.waitTicks(40)
	if r.commands.Load() != before {
		r.Fatal("the base was told to move")
	}
}

func (r *rig) set(entity, components string) coordinator.MutationResult {
	r.Helper()
	body := fmt.Sprintf(`{"mutations": [{"entity_id": %q, "set_components": {%s}}]}`, entity, components)
	return ask[coordinator.MutationResults](r, "POST coordinator/mutations", body).Results[0]
}

// send makes a request such as "GET systems", and holds both it and the reply
// to the OpenAPI document. Headers are pairs of name and value.
func (r *rig) send(line, body string, headers ...string) (status int, reply string) {
	r.Helper()
	method, path, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(path, "/") {
		path = roverPath + path
	}
	request, err := http.NewRequestWithContext(r.Context(), method, r.url+path, strings.NewReader(body))
	r.must(err)
	request.Header.Set("Authorization", "Bearer "+r.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	r.must(err)
	if err := conforms(request, body, response, text); err != nil {
		r.Errorf("%s: %d %s\nis not as documented: %v", line, response.StatusCode, text, err)
	}
	return response.StatusCode, string(text)
}

func ask[T any](r *rig, line, body string) (reply T) {
	r.Helper()
	status, text := r.send(line, body)
	if status/100 != 2 {
		r.Fatalf("%s: %d %s", line, status, text)
	}
	r.must(json.Unmarshal([]byte(text), &reply))
	return reply
}

func (r *rig) expect(line, body string, status int, texts ...string) {
	r.Helper()
	got, reply := r.send(line, body)
	for _, text := range append(texts, "") {
		if got != status || !strings.Contains(reply, text) {
			r.Fatalf("%s %.200s: got %d %.2000s\nwant %d with %s", line, body, got, reply, status, text)
		}
	}
}

// dial returns a nil socket if it is refused.
func (r *rig) dial(route, token string) (*websocket.Conn, int) {
	r.Helper()
	socket, response, err := websocket.Dial(r.Context(), r.url+roverPath+route+"?token="+token, nil) //nolint:bodyclose // Dial closes it.
	if response == nil {
		r.Fatal(err)
	}
	if socket != nil {
		socket.SetReadLimit(-1)
		r.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, response.StatusCode
}
