package coordinator_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

func TestEveryRouteNeedsTheTokenAndTheRightPlace(t *testing.T) {
	r := newRover(t)
	names := strings.NewReplacer("{robot}", "rover", "{name}", "guard", "{id}", "self")
	for _, route := range append(coordinator.Routes(), "GET /") {
		for _, c := range []struct {
			header, value string
			status        int
		}{
			{"Authorization", "", 401},
			{"Authorization", "Bearer ", 401},
			{"Authorization", "Bearer " + r.token + "x", 401},
			{"Origin", "http://other.example", 403},
			{"Origin", "http://127.0.0.1:1", 403},
			{"Origin", "null", 403},
			{"Host", "other.example", 403},
		} {
			if status, reply := r.send(names.Replace(route), "", c.header, c.value); status != c.status || strings.Contains(reply, r.token) {
				t.Errorf("%s with %s %q: %d %s", route, c.header, c.value, status, reply)
			}
		}
	}
	r.expect("GET coordinator/status", "", 200, `"running":true`)
	r.expect("GET systems/guard", "", 200, `"enabled":true,"paused":false`)
}

func TestTheRobotsOwnNamesAndPagesAreLetIn(t *testing.T) {
	r := newRover(t, "api.hosts=[Rover.example]")
	for _, headers := range [][]string{
		{"Authorization", "bearer " + r.token},
		{"Origin", r.url},
		{"Host", "localhost:9000", "Origin", "http://localhost:9000"}, // through a tunnel
		{"Host", "[::1]:9000"},
		{"Host", "rover.example", "Origin", "https://rover.example"},
	} {
		if status, reply := r.send("GET coordinator/status", "", headers...); status != http.StatusOK {
			t.Errorf("%q: %d %s", headers, status, reply)
		}
	}
	for _, path := range []string{"/?token=" + r.token, "/api/v1/ecs?token=" + r.token, "/assets/main.js", "/assets/uplot/LICENSE"} {
		if status, reply := r.send("GET "+path, "", "Authorization", ""); status != http.StatusOK {
			t.Errorf("%s: %d %s", path, status, reply)
		}
	}
}

func TestTheTokenIsPrivateAndLasts(t *testing.T) {
	r := newRover(t)
	path, first := filepath.Join(r.dir, "token"), r.token
	expectPrivate := func() {
		t.Helper()
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("%v, %v", info, err)
		}
	}
	expectPrivate()
	if r = r.restart(); r.token != first || len(first) < 26 {
		t.Fatalf("the token was %q and is %q", first, r.token)
	}
	r.must(os.WriteFile(path, []byte("\uFEFFtyped+by/hand\r\n"), 0o600))
	r.must(os.Chmod(path, 0o644))
	r = r.restart()
	if expectPrivate(); r.token != "typed+by/hand" {
		t.Fatalf("got %q", r.token)
	}
	if r = r.restart("api.token=from-the-config"); r.token != "" {
		t.Fatal("a secret from the config is in the printed address")
	}
	r.expect("GET coordinator/status", "", 401)
	r.token = "from-the-config"
	r.expect("GET coordinator/status", "", 200)
}

func TestMistakesInARequestAreNamed(t *testing.T) {
	r := newRover(t)
	r.expect("GET /api/v1/ecs/other/systems", "", 404, "robot_not_found", "rover")
	r.expect("GET systems/control/guard", "", 404, "%2F")
	r.expect("GET coordinator/stop", "", 405, "POST")
	r.expect("GET coordinator/ws", "", 426)
	r.expect("POST coordinator/start", "{\n\"tick_rate_ms\": 5,\n}", 400, "line 3")
	r.expect("POST coordinator/start", `{"tick_rate": 5}`, 400, "tick_rate_ms")
	r.expect("POST coordinator/start", `{"tick_rate_ms": "5"}`, 400, "expected a number")
	r.expect("POST coordinator/start", `[]`, 400, "JSON object")
	for _, rate := range []string{"0", "-1", "500", "1e300"} {
		r.expect("POST coordinator/start", `{"tick_rate_ms": `+rate+`}`, 400, "tick_rate_ms")
	}
	r.expect("POST coordinator/mutations", `{}`, 400, "mutations")
	r.expect("POST coordinator/mutations", `{"mutations": [`+strings.Repeat("{},", 1000)+`{}]}`, 413, "1000")
	r.expect("POST systems", strings.Repeat(" ", 1<<20+1), 413, "1 MiB")
	r.expect("POST systems/guard/execute?dry_run=perhaps", "", 400)
	r.expect("GET entities?limit=0", "", 400, "limit")
}

func TestTheAPISectionIsChecked(t *testing.T) {
	_, err := loadRobot("rover", t.TempDir(), "api.listen=8080", "api.token=two words", "api.hosts=[http://x]", "api.metrics=[poze]")
	for _, want := range []string{"api.listen", "api.token", "api.hosts[0]", "api.metrics[0]"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "two words") {
			t.Errorf("want %s in %v", want, err)
		}
	}
}

func TestAPortIsTakenOnlyWhenTheAPIIsOn(t *testing.T) {
	r := newRover(t)
	taken := "api.listen=" + strings.TrimPrefix(r.url, "http://")
	for _, c := range []struct {
		listen string
		clock  clock.Clock
		fails  bool
	}{{taken, clock.NewReal(), true}, {taken, clock.NewVirtual(), false}, {"api.listen=off", clock.NewReal(), false}} {
		config, err := loadRobot("rover", t.TempDir(), c.listen, "cameras=null")
		r.must(err)
		rig, err := sim.New(config, sim.Options{Clock: c.clock})
		r.must(err)
		second, err := robot.New(config, robot.Options{Buses: rig, Clock: c.clock, Sim: true})
		r.must(err)
		if err = second.Start(); (err != nil) != c.fails || c.fails && !strings.Contains(err.Error(), "api.listen") || len(second.Endpoints()) > 0 {
			t.Errorf("%s on a %T: %v, %v", c.listen, c.clock, err, second.Endpoints())
		}
		r.must(second.Stop())
		rig.Close()
	}
}
