package coordinator

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

// maxMetricEntities bounds the series that one component makes.
const maxMetricEntities = 256

// exposition writes Prometheus's text format. The client library would add
// megabytes to a small board's memory for these few lines.
type exposition struct {
	bytes.Buffer
	robot, name string
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// family begins a metric, which is a counter if its name says so.
func (e *exposition) family(name, help string) *exposition {
	kind := "gauge"
	if strings.HasSuffix(name, "_total") {
		kind = "counter"
	}
	e.name = "cognet_" + name
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", e.name, help, kind)
	return e
}

// add writes a series of the present family. Labels are pairs of name and value.
func (e *exposition) add(value float64, labels ...string) {
	fmt.Fprintf(e, `%s{robot="%s"`, e.name, e.robot)
	for pair := range slices.Chunk(labels, 2) {
		fmt.Fprintf(e, `,%s="%s"`, pair[0], labelEscapes.Replace(strings.ToValidUTF8(pair[1], "\uFFFD")))
	}
	fmt.Fprintf(e, "} %s\n", strconv.FormatFloat(value, 'g', -1, 64))
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) (any, error) {
	var systems []engine.SystemInfo
	var samples []sample
	wanted := append([]string{engine.ComponentOf(device.Health{}).Name, engine.ComponentOf(safety.Status{}).Name}, s.Metrics...)
	// While the tick is hung there is no world to read, and the loop's metrics say why.
	_ = s.Loop.Do(r.Context(), func(w *engine.World) {
		systems = w.Systems()
		for _, t := range w.Tables() {
			for row := 0; slices.Contains(wanted, t.Component().Name) && row < min(t.Len(), maxMetricEntities); row++ {
				samples = append(samples, sampleOf(t, row, ""))
			}
		}
	})
	e := &exposition{robot: s.Robot.Name}
	e.family("info", "The version of cognet; always 1.").add(1, "version", s.Robot.Version, "simulated", strconv.FormatBool(s.Robot.Simulated))
	e.loop(s.Loop.Status())
	e.family("workers_connected", "Remote systems that have a worker.").add(float64(len(s.Hub.Connected())))
	e.systems(systems)
	e.health(samples)
	samples = slices.DeleteFunc(samples, func(v sample) bool { return !slices.Contains(s.Metrics, v.component) })
	e.family("component_value", "A number or boolean of a component listed in api.metrics.")
	for _, v := range samples {
		for _, field := range schema.Of(v.value.Type()).Fields() {
			if number, ok := field.Number(v.value); ok {
				e.add(number, "entity", string(v.entity), "component", v.component, "field", field.Path, "unit", field.Unit)
			}
		}
	}
	e.family("component_age_seconds", "How long ago a component listed in api.metrics was written.")
	for _, v := range samples {
		e.add((s.Loop.Now() - v.stamp.Time).Seconds(), "entity", string(v.entity), "component", v.component)
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = e.WriteTo(w) // only a client that has gone makes it fail
	return nil, nil
}

func (e *exposition) loop(l LoopStatus) {
	e.family("loop_running", "Whether the coordinator is started.").add(oneIf(l.Running))
	e.family("loop_hung", "Whether a tick is stuck in a system.").add(oneIf(l.Hung != ""))
	e.family("loop_period_seconds", "The time from one tick to the next.").add(l.Period.Seconds())
	e.family("loop_ticks_total", "Ticks run.").add(float64(l.Tick))
	e.family("loop_overruns_total", "Ticks that took longer than the period.").add(float64(l.Overruns))
	e.family("loop_skipped_total", "Deadlines passed over.").add(float64(l.Skipped))
	e.family("loop_tick_mean_seconds", "A tick's time, over about the last 128.").add(l.MeanTime.Seconds())
	e.family("loop_tick_max_seconds", "The longest tick so far.").add(l.MaxTime.Seconds())
	e.family("loop_lateness_mean_seconds", "How late a tick begins, over about the last 128.").add(l.MeanLateness.Seconds())
	e.family("loop_lateness_max_seconds", "The latest that a tick has begun.").add(l.MaxLateness.Seconds())
}

func (e *exposition) systems(systems []engine.SystemInfo) {
	each := func(name, help string, value func(engine.SystemInfo) float64) {
		e.family(name, help)
		for _, s := range systems {
			e.add(value(s), "system", s.Name)
		}
	}
	each("system_active", "Whether a system is neither paused nor disabled.", func(s engine.SystemInfo) float64 { return oneIf(!s.Paused && !s.Disabled) })
	each("system_runs_total", "A system's runs, failed ones included.", func(s engine.SystemInfo) float64 { return float64(s.Stats.Runs) })
	each("system_failures_total", "A system's runs that failed, or in which a rule did.", func(s engine.SystemInfo) float64 { return float64(failedRuns(s.Stats)) })
	each("system_run_mean_seconds", "A system's mean time, over a sample of its runs.", func(s engine.SystemInfo) float64 { return s.Stats.MeanTime.Seconds() })
	each("system_run_max_seconds", "A system's longest run, of that sample and the ticks that overran.", func(s engine.SystemInfo) float64 { return s.Stats.MaxTime.Seconds() })
}

func (e *exposition) health(samples []sample) {
	e.family("device_state", "1 for the state that a device is in, and 0 for the others.")
	for _, v := range samples {
		if health, ok := v.value.Interface().(device.Health); ok {
			for _, state := range []device.State{device.Starting, device.OK, device.Degraded, device.Lost} {
				e.add(oneIf(health.State == state), "device", string(v.entity), "state", string(state))
			}
		}
	}
	e.family("safety_stopped", "Whether the guard has stopped the robot.")
	for _, v := range samples {
		if status, ok := v.value.Interface().(safety.Status); ok && v.entity == engine.Self {
			e.add(oneIf(status.Stopped))
		}
	}
}
