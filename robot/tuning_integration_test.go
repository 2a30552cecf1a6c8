//go:build integration

package robot_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
)

var tunableWorkers = map[string]string{
	"a/creep.system.py": `from dataclasses import dataclass
from cognet import system
from components import drive

@dataclass(frozen=True)
class Settings:
    gain: float = 1
    top_speeds: "tuple[float, ...]" = (0.25,)

@system(on=["clock"], writes=[drive.Auto], settings=Settings, timeout_ms=4000)
def run(tick, settings):
    assert isinstance(settings.gain, float)
    tick.set("self", drive.Auto(linear=settings.gain * settings.top_speeds[0]))
`,
	"a/creep.system.ts": `import { system } from "cognet";
import { drive } from "components";

export default system({
  on: ["clock"], writes: [drive.Auto], timeoutMs: 4000,
  settings: { gain: 1, topSpeeds: [0.25] },
  run(tick, { gain, topSpeeds }) {
    tick.set("self", drive.Auto, { linear: gain * topSpeeds[0], angular: 0 });
  },
});
`,
	"a/creep.system.rs": `use components::drive;

cognet::settings! {
    struct Settings { gain: f64 = 1.0, top_speeds: Vec<f64> = vec![0.25] }
}

cognet::system! {
    on: ["clock"], writes: [drive::Auto], timeout_ms: 4000, settings: Settings,
    run: |tick, settings| tick.set("self", drive::Auto { linear: settings.gain * settings.top_speeds[0], ..Default::default() }),
}
`,
}

func TestAWorkerTunedInMidRunIsRunAgainIdentically(t *testing.T) {
	compiler, err := filepath.Abs("../sdk/typescript/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("NODE_PATH", compiler+string(os.PathListSeparator)+os.Getenv("NODE_PATH"))
	for file, text := range tunableWorkers {
		t.Run(filepath.Ext(file), func(t *testing.T) {
			config, dir, err := loadProject(t, map[string]string{
				file: text, "robot.yaml": "workers: {start: " + file + "}\nsystems: {creep: {gain: 2}}\nrecord: {file_age: 1s}\ntick: 50ms",
			}, robot.Extensions{})
			if err != nil {
				t.Fatal(err)
			}
			r, tune := startOnVirtualClock(t, config, dir)
			tune(`{"systems.creep.gain": 3}`, 200*time.Millisecond)
			tune(`{"systems.creep.top_speeds": [0.5]}`, 1500*time.Millisecond)
			if err := r.Stop(); err != nil {
				t.Fatal(err)
			}
			for i, want := range [][]float64{{0.5, 0.75, 1.5}, {1.5}} {
				var speeds []float64
				report, err := robot.Replay(r.Recordings()[i], robot.ReplayOptions{Rerun: true, Project: dir, AfterTick: func(w *engine.World) {
					if auto, ok := engine.Get[drive.Auto](w, engine.Self); ok {
						speeds = slices.Compact(append(speeds, auto.Linear))
					}
				}})
				if err != nil || !report.Identical || !strings.Contains(strings.Join(report.Rerun, " "), "a/creep") || !slices.Equal(speeds, want) {
					t.Errorf("file %d: the speeds are %v, with %+v, %v", i, speeds, report, err)
				}
			}
		})
	}
}
