package replay_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/systems/estimate"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	filterSample = "testdata/v2-filter.mcap"
	filterTicks  = 600
)

// wobble is a noisy IMU with a compass on a robot that stands, turns, loses samples and passes a magnet.
type wobble struct {
	Samples engine.Writes[body.IMU]
	Twist   engine.Writes[drive.Twist]
}

func (wobble) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

func (s wobble) Run(t engine.Tick) error {
	n := t.Number()
	random := rand.New(rand.NewPCG(n, 0))
	noise := func(step float64) float64 { return float64(float64(random.IntN(5)-2) * step) }
	rate, yaw, strength := 0.0, 0.0, 1.0
	if n > 300 {
		rate, yaw = 0.5, float64(n-300)/200
	}
	if n > 550 {
		strength = 2
	}
	if n > 20 {
		s.Twist.Set(engine.Self, drive.Twist{Angular: rate})
	}
	if n > 400 && n < 420 {
		return nil
	}
	s.Samples.Set("imu", body.IMU{
		Time: time.Duration(n) * toy.Period, MagFresh: n%5 == 0,
		Accel: body.Vec3{X: noise(0.01), Y: noise(0.01), Z: 9.8 + noise(0.01)},
		Gyro:  body.Vec3{X: noise(0.001), Y: noise(0.001), Z: rate + noise(0.001)},
		Mag:   body.Vec3{X: 20e-6 * portable.Sin(yaw), Y: 20e-6 * portable.Cos(yaw), Z: -40e-6 * strength},
	})
	return nil
}

func estimators(noMag bool) []engine.System {
	return append(estimate.New(estimate.Settings{
		IMUs: []engine.Entity{"imu"}, Attitude: estimate.AttitudeConfig{NoMag: noMag},
		Base: &estimate.Base{WheelRadius: 0.03, Track: 0.2},
	}), wobble{})
}

func recordEstimates(t *testing.T, everyWrite bool, systems ...engine.System) string {
	r := toy.New(t)
	r.Config.EveryWrite = everyWrite
	return r.Start(systems...).Step(filterTicks).File()
}

// logOf lists the writes as cognet debug log has them.
func logOf(t *testing.T, file string) (writes []string) {
	t.Helper()
	_, err := inquiry.Log(file, inquiry.Filter{}, func(w *inquiry.Write, _ json.RawMessage) error {
		writes = append(writes, fmt.Sprintf("%d %s %s %s", w.Tick, w.Entity, w.Component, w.Value))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return writes
}

func countWith(lines []string, text string) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, text) }))
}

func topicsOf(t *testing.T, file string) (topics []string) {
	for _, m := range messagesOf(t, file) {
		topics = append(topics, m.Channel.Topic)
	}
	return topics
}

// otherFilter writes states that do not follow from the samples.
type otherFilter struct{ Filters engine.Writes[fusion.Filter] }

func (otherFilter) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s otherFilter) Run(t engine.Tick) error {
	s.Filters.Set("imu", fusion.Filter{Started: true, Age: float64(t.Number())})
	return nil
}

func TestWorkingStateIsReadAsItWasWritten(t *testing.T) {
	for name, c := range map[string]struct {
		systems            []engine.System
		filters, odometers int // messages
	}{
		"with a compass":    {estimators(false), 2, 7},
		"without":           {estimators(true), 2, 7},
		"by another filter": {[]engine.System{wobble{}, otherFilter{}}, filterTicks, 0},
	} {
		file := recordEstimates(t, false, c.systems...)
		got, want := logOf(t, file), logOf(t, recordEstimates(t, true, c.systems...))
		if !slices.Equal(got, want) || countWith(got, "fusion/filter") < filterTicks-20 {
			t.Errorf("%s: the log's %d writes are not the %d that were made", name, len(got), len(want))
		}
		topics := topicsOf(t, file)
		if filters, odometers := countWith(topics, "fusion/filter"), countWith(topics, "estimate/odometer"); filters != c.filters || odometers != c.odometers {
			t.Errorf("%s: %d and %d messages of working state, want %d and %d", name, filters, odometers, c.filters, c.odometers)
		}
	}
}

// If this fails after a change to fusion.Filter or its Update, people's recordings have lost
// the filter's state. Keep the old filter for format 2, and give the new one a new format.
func TestTheSampleOfTheFilterIsRestored(t *testing.T) {
	if *writeSample {
		addSample(t, filterSample, recordEstimates(t, false, estimators(false)...))
	}
	writes := logOf(t, filterSample)
	if lost := countWith(writes, "not_restored"); lost > 0 || countWith(writes, "fusion/filter") != filterTicks-19 {
		t.Errorf("%d of %d states were not restored", lost, countWith(writes, "fusion/filter"))
	}
	wantIdentical(t, run(t, filterSample, replay.Program{Systems: estimators(false)}), "replay/wobble sensor")
	changed := run(t, filterSample, replay.Program{Systems: estimators(true), Reconfigured: true})
	if d := changed.Difference; d == nil || d.Tick != 5 || d.Component != "fusion/filter" || !strings.HasPrefix(d.Field, "compass.") {
		t.Errorf("without the compass, the first difference is %v", d)
	}
}

// withTickEdited copies the filter's sample, with a replacement in the message of tick 200.
func withTickEdited(t *testing.T, pattern, replacement string) string {
	messages := messagesOf(t, filterSample)
	at := slices.IndexFunc(messages, func(m mcap.Message) bool { return m.Channel.Topic == "/cognet/tick" && m.Sequence == 200 })
	path := filepath.Join(t.TempDir(), "edited.mcap")
	writeForged(t, path, messages, at, regexp.MustCompile(pattern).ReplaceAll(messages[at].Data, []byte(replacement)))
	return path
}

func TestAStateThatCannotBeRestoredIsNeverPassedOffAsRecorded(t *testing.T) {
	// The reader's step goes astray, as it would in a build with another filter.
	astray := withTickEdited(t, `"motion":1`, `"motion":2`)
	got, want := logOf(t, astray), logOf(t, filterSample)
	for i := range want {
		if got[i] != want[i] && !strings.Contains(got[i], "read the file with cognet test, which made it") {
			t.Fatalf("got %s, want %s", got[i], want[i])
		}
	}
	if lost := countWith(got, "not_restored"); lost != 300-19 {
		t.Errorf("%d states were not restored, want those up to the next message, in tick 500", lost)
	}
	var table bytes.Buffer
	csv := inquiry.NewCSV(&table, false)
	if _, err := inquiry.Log(astray, inquiry.Filter{}, csv.Write); err != nil || csv.Close() != nil || !strings.Contains(table.String(), "200,2,imu,fusion/filter,age,not restored") {
		t.Errorf("the table does not say what it lacks: %v", err)
	}

	// A replay has the checksums to go by.
	wantIdentical(t, run(t, astray, replay.Program{Systems: estimators(false)}), "replay/wobble sensor")
	report := run(t, withTickEdited(t, `"crc32":\d+`, `"crc32":1`), replay.Program{Systems: estimators(false)})
	if d := report.Difference; report.DifferingTicks != 1 || d.Tick != 200 || !strings.Contains(d.Recorded, "another checksum") {
		t.Errorf("%d ticks differ, first %v", report.DifferingTicks, d)
	}
}

func TestARepairedFileKeepsItsImpliedWrites(t *testing.T) {
	whole, err := os.ReadFile(filterSample)
	cut, repaired := filepath.Join(t.TempDir(), "cut.mcap"), filepath.Join(t.TempDir(), "repaired.mcap")
	if err != nil || os.WriteFile(cut, whole[:len(whole)/2], 0o600) != nil {
		t.Fatal("cannot cut the sample", err)
	}
	if _, err := recording.Repair(cut, repaired); err != nil {
		t.Fatal(err)
	}
	if got, want := logOf(t, repaired), logOf(t, filterSample); len(got) < len(want)/3 || !slices.Equal(got, want[:len(got)]) {
		t.Errorf("the copy's %d writes are not the first of the %d", len(got), len(want))
	}
}
