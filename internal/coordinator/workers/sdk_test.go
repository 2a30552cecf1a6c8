//go:build integration

package workers

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/power"
)

// probe is a rig for one of the systems in testdata/probe, which do the same.
type probe struct {
	*rig
	launcher *Launcher
	file     string
}

func forEachSDK(t *testing.T, test func(t *testing.T, file string)) {
	compiler, err := filepath.Abs("../../../sdk/typescript/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("NODE_PATH", compiler)
	for _, name := range []string{"python.system.py", "typescript.system.ts", "rust.system.rs"} {
		t.Run(name, func(t *testing.T) { test(t, "testdata/probe/"+name) })
	}
}

func newProbe(t *testing.T, file string, timeout time.Duration) probe {
	t.Helper()
	scratch := t.TempDir() // first, so that it is removed after the workers have gone
	catalog, err := codegen.Load("testdata/types")
	if err != nil {
		t.Fatal(err)
	}
	d, err := ReadFile(file, catalog)
	if err != nil {
		t.Fatal(err)
	}
	var components []engine.Component
	for _, declared := range catalog.Declared() {
		c, err := engine.ComponentFromSchema(declared.Name, declared.Schema)
		if err != nil {
			t.Fatal(err)
		}
		components = append(components, c)
	}
	d.TimeoutMS = int(timeout.Milliseconds())
	r := newRig(t, d, time.Millisecond, components...)
	return probe{r, &Launcher{Catalog: catalog, Scratch: scratch, Log: r.hub.options.Log}, file}
}

func (p probe) launch() {
	p.must(p.launcher.Build(p.Context(), []string{p.file}))
	p.must(p.hub.Launch(p.launcher, []string{p.file}))
	p.untilAttached()
}

// run gives the system a mode and data, and returns the run's error.
func (p probe) run(mode, data string) string {
	p.Helper()
	table, err := p.world.Table("probe/in")
	p.must(err)
	value := reflect.New(table.Component().Type)
	_, err = schema.Of(value.Type().Elem()).DecodeExact(fmt.Appendf(nil, `{"mode":%q,"data":%s}`, mode, data), value.Elem())
	p.must(err)
	p.set("probe/in", "a", value.Interface())
	return p.start()()
}

// output returns a field of what the system last wrote, as JSON.
func (p probe) output(field string) string {
	table, err := p.world.Table("probe/out")
	if p.must(err); table.Len() == 0 {
		return "nothing"
	}
	v := table.Value(0).FieldByName(field)
	return string(schema.Of(v.Type()).Append(nil, v, schema.Exact|schema.Full))
}

func (p probe) wantNote(mode, data, want string) {
	p.Helper()
	if p.wantError(p.run(mode, data), ""); p.output("Note") != `"`+want+`"` {
		p.Fatalf("in the mode %s the note is %s, want %q", mode, p.output("Note"), want)
	}
}

// everyKind is probe data whose arrays have n items, and whose bytes are all fill.
func everyKind(n int, fill byte) string {
	items := func(item string) string { return strings.Repeat(item+",", n-1) + item }
	return fmt.Sprintf(`{"flag":true,"text":"naïve \"x\"","side":"right","count":-5,"from":-128,"raw":%q,"depths":[%s],`+
		`"stamps":[%s],"corner":[0.1,-2],"points":[{"x":1.5,"weights":[%s]},{"x":0,"weights":[]}],"words":["a",""]}`,
		base64.StdEncoding.EncodeToString([]byte(strings.Repeat(string(rune(fill)), n))),
		items("65535"), items(`"-9007199254740993"`), items(`0.25,"NaN"`))
}

func TestSDKsCarryEveryKindOfValueBothWays(t *testing.T) {
	for _, setting := range []string{"on", "off"} {
		t.Setenv("COGNET_SHARED_MEMORY", setting)
		forEachSDK(t, func(t *testing.T, file string) {
			p := newProbe(t, file, patience)
			p.launch()
			for _, n := range []int{1, 100_001, 3} {
				if p.wantError(p.run("echo", everyKind(n, 7)), ""); p.output("Data") != everyKind(n, 7) {
					t.Errorf("arrays of %d came back as %.500s", n, p.output("Data"))
				}
			}
			if shared := p.hub.CopyTime() > 0; shared != (setting == "on") {
				t.Errorf("shared memory is %s, but its use was %v", setting, shared)
			}

			// Arrays that a system keeps stay as they were, and are read-only.
			want := ""
			for i := range memorySlots + 2 {
				want = strings.TrimSpace(fmt.Sprint(want, " ", i+1))
				p.wantNote("keep", everyKind(5000, byte(i+1)), want)
			}

			p.set("battery", engine.Resources, power.Battery{Voltage: 11.5})
			p.set("pose", "a", body.Pose{X: 1})
			p.set("pose", "a", body.Pose{X: 2})
			p.wantNote("context", everyKind(1, 0), `11.5 1,2 0 naïve \"x\" 1`)
			p.wantNote("token", everyKind(1, 0), "")
			if p.wantError(p.run("remove", everyKind(1, 0)), ""); p.output("Note") != "nothing" {
				t.Error("the component was not removed")
			}
			failures := map[string]string{"raise": "on purpose", "undeclared": "drive/twist is not declared", "nan": "probe/out.data.points.x: "}
			if !isRust(file) { // whose types rule it out
				failures["overflow"] = "fit in u"
			}
			for mode, want := range failures {
				if p.wantError(p.run(mode, everyKind(1, 0)), want); p.output("Note") != "nothing" {
					t.Errorf("a write landed in the mode %s", mode)
				}
			}
			if isRust(file) { // an error has no place, but a panic has
				p.wantError(p.run("panic", everyKind(1, 0)), rustPanic+"on purpose")
			}
			p.until("the log shows where the system failed", func() bool {
				return regexp.MustCompile(`(python.system.py\\", line 3\d|typescript.system.ts:3\d|testdata/probe/rust.system.rs:\d\d)`).MatchString(p.log.String())
			})
		})
	}
}

func TestLaunchedWorkerIsRestartedAfterAnExitAndAHang(t *testing.T) {
	forEachSDK(t, func(t *testing.T, file string) {
		p := newProbe(t, file, 500*time.Millisecond)
		p.launch()
		for _, step := range [][2]string{{"exit", "exit status 3"}, {"hang", `worker ended" system=probe/\w+ cause="the worker hung`}} {
			p.until("the log says "+step[1], func() bool {
				p.run(step[0], everyKind(1, 0))
				p.until("it is detached", func() bool { return len(p.hub.Connected()) == 0 })
				p.untilAttached()
				return regexp.MustCompile(step[1]).MatchString(p.log.String())
			})
			p.until("it works again", func() bool { return p.run("echo", everyKind(1, 0)) == "" })
		}

		pids := regexp.MustCompile(`pid=(\d+)`).FindAllStringSubmatch(p.log.String(), -1)
		last := "/proc/" + pids[len(pids)-1][1]
		environment, err := os.ReadFile(last + "/environ")
		p.must(err)
		arguments, err := os.ReadFile(last + "/cmdline")
		p.must(err)
		if token := regexp.MustCompile(`COGNET_TOKEN=(\w+)`).FindSubmatch(environment)[1]; strings.Contains(string(arguments)+p.log.String(), string(token)) {
			t.Error("the token is on the command line or in the log")
		}
		response, err := http.Get("http" + string(regexp.MustCompile(`COGNET_WORKER_URL=ws([^\x00]+)`).FindSubmatch(environment)[1]))
		p.must(err)
		if response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("without its token the workers' port answers %s", response.Status)
		}
	})
}

func TestAttachWaitsForAStoppedRobotAndGivesUpOnAWrongToken(t *testing.T) {
	forEachSDK(t, func(t *testing.T, file string) {
		attachPastRefusals(t, newProbe(t, file, patience), file, "its coordinator is stopped", func(w http.ResponseWriter) {
			w.WriteHeader(http.StatusBadRequest)
		})
	})
}

// attachPastRefusals wants a worker to give up on a wrong token. With the right
// one it is refused until it has logged a text, and must then attach and run.
func attachPastRefusals(t *testing.T, p probe, file, logged string, refuse func(http.ResponseWriter)) {
	t.Helper()
	const token = "a+b&c"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Get("token") != token:
			w.WriteHeader(http.StatusUnauthorized)
		case !strings.Contains(p.log.String(), logged):
			refuse(w)
		default:
			p.hub.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	p.must(p.launcher.Build(t.Context(), []string{file}))
	url := "ws" + strings.TrimPrefix(server.URL, "http")
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := p.launcher.Attach(ctx, file, url, "wrong"); err == nil || !strings.Contains(p.log.String(), "refused the token") {
		t.Fatalf("with a wrong token: %v\n%s", err, p.log.String())
	}
	ended := make(chan error)
	go func() { ended <- p.launcher.Attach(ctx, file, url, token) }()
	p.untilAttached()
	p.wantError(p.run("echo", everyKind(1, 0)), "")
	cancel()
	p.must(<-ended)
}
