package wiretest_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/robot/wiretest"
	"github.com/cognet-robot/cognet/types/body"
)

var writeSample = flag.Bool("write-sample", false, "add the sample of a new capture format to testdata")

const sample = "testdata/capture-v1.mcap"

// recorded returns the values that the captured robot had, by the file's own writes.
func recorded[T any](t *testing.T, path, component, entity string) (values []T) {
	t.Helper()
	filter := inquiry.Filter{Components: []string{component}, Entities: []string{entity}}
	if _, err := inquiry.Log(path, filter, func(w *inquiry.Write, _ json.RawMessage) error {
		values = append(values, *new(T))
		return json.Unmarshal(w.Value, &values[len(values)-1])
	}); err != nil {
		t.Fatal(err)
	}
	return values
}

// A sample is never rewritten: it stands for the files that people already have.
// It is made in real time, so that it has a real machine's delays.
func TestEveryFormatStillPlaysAndGivesTheRecordedSamples(t *testing.T) {
	if path := fmt.Sprintf("testdata/capture-v%d.mcap", wire.Format); *writeSample {
		l := simulate(t, clock.NewReal(), "rover", "motors=null", "drive=null", "inputs=null", "imus.imu.rate=100")
		data, err := os.ReadFile(l.wait(400*time.Millisecond).fault("reset", "imu", 0, 0).wait(500 * time.Millisecond).file())
		if _, missing := os.Stat(path); err != nil || missing == nil || os.WriteFile(path, data, 0o600) != nil {
			t.Fatal("cannot add", path, err)
		}
	}
	for format := 1; format <= wire.Format; format++ {
		path := fmt.Sprintf("testdata/capture-v%d.mcap", format)
		result := wiretest.Play(t, path, "imu", wiretest.Options{})
		wantAsCaptured(t, result)
		got, want := wiretest.Values[body.IMU](result, "imu"), recorded[body.IMU](t, path, "body/imu", "imu")
		same := func(a, b body.IMU) bool { return a.Accel == b.Accel && a.Gyro == b.Gyro }
		// The last poll may have come after the last tick.
		if len(want) < 30 || len(got) < len(want) || !slices.EqualFunc(got[:len(want)], want, same) {
			t.Errorf("%s: the %d samples differ from the %d that were recorded", path, len(got), len(want))
		}
	}
}

// edited copies a recording, with one text changed in each message that has another.
func edited(t *testing.T, path, within, old, replacement string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	r, w, changes := mcap.NewReader(bytes.NewReader(data), int64(len(data))), mcap.NewWriter(&out, ""), 0
	for m, err := r.Next(); err != io.EOF; m, err = r.Next() { //nolint:errorlint // Next returns io.EOF itself
		if err != nil {
			t.Fatal(err)
		}
		if text := string(m.Data); strings.Contains(text, within) && strings.Contains(text, old) {
			m.Data = []byte(strings.Replace(text, old, replacement, 1))
			changes++
		}
		w.Write(m)
	}
	path = filepath.Join(t.TempDir(), "edited.mcap")
	if changes == 0 || w.Close() != nil || os.WriteFile(path, out.Bytes(), 0o600) != nil {
		t.Fatalf("made %d changes of %s", changes, old)
	}
	return path
}

func TestAChangedByteOfAChipShows(t *testing.T) {
	t.Run("in a request", func(t *testing.T) {
		_, err := wiretest.Run(edited(t, sample, "", `"sent":"6b01"`, `"sent":"6b03"`), "imu", wiretest.Options{})
		if want := "asked:    i2c transfer 1 0x68 write 6b 01\n  captured: i2c transfer 1 0x68 write 6b 03 (at 0."; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	})
	t.Run("in an answer", func(t *testing.T) {
		result := wiretest.Play(t, edited(t, sample, `"sent":"19"`, `"got":"09`, `"got":"08`), "imu", wiretest.Options{})
		if states(result.Health) != "[starting lost]" || !strings.Contains(result.Health[1].Error, "did not take its settings") {
			t.Errorf("got %v", result.Health)
		}
	})
}

func TestWhatCannotBePlayedIsExplained(t *testing.T) {
	for want, c := range map[string]struct {
		path, key string
		options   wiretest.Options
	}{
		`no device "imo": it has imu`:            {path: sample, key: "imo"},
		"run the robot again with cognet run":    {path: "../../internal/recorder/replay/testdata/v1.mcap", key: "imu"},
		"does not start like an MCAP file":       {path: "run.go", key: "imu"},
		"a capture of format 2":                  {path: edited(t, sample, "", `"capture":{"format":1`, `"capture":{"format":2`), key: "imu"},
		"does not hold the device's connection":  {path: edited(t, sample, "", `"op":"connect"`, `"op":"connected"`), key: "imu"},
		"give a later time":                      {sample, "imu", wiretest.Options{Until: 1}},
		"imus.imu.chip":                          {sample, "imu", wiretest.Options{Overrides: []string{"imus.imu.chip=mine"}}},
		"imuz":                                   {sample, "imu", wiretest.Options{Overrides: []string{"imuz.imu.rate=50"}}},
		"asked:    i2c transfer 1 0x68 write 19": {sample, "imu", wiretest.Options{Overrides: []string{"imus.imu.rate=50"}}},
		"gave 0 bytes for i2c transfer 1 0x69": {sample, "imu", wiretest.Options{
			Overrides: []string{"imus.imu.address=0x69"}, Answer: func(wiretest.Request) *wiretest.Reply { return &wiretest.Reply{} },
		}},
	} {
		if _, err := wiretest.Run(c.path, c.key, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAChipThatIsPolledAtAnotherRateStillGetsWholeSamples(t *testing.T) {
	for _, poll := range []string{"5ms", "30ms"} {
		result := wiretest.Play(t, sample, "imu", wiretest.Options{Overrides: []string{"imus.imu.poll=" + poll}})
		samples := wiretest.Values[body.IMU](result, "imu")
		isOff := func(s body.IMU) bool { return s.Accel.Z < 9 || s.Accel.Z > 11 }
		if states(result.Health) != "[starting ok lost ok]" || len(samples) < 10 || slices.ContainsFunc(samples, isOff) {
			t.Errorf("every %s: %v, with %d samples", poll, result.Health, len(samples))
		}
	}
}

func TestUntilEndsThePlayback(t *testing.T) {
	result := wiretest.Play(t, sample, "imu", wiretest.Options{Until: 700 * time.Millisecond})
	if wantAsCaptured(t, result); states(result.Health) != "[starting ok]" {
		t.Errorf("got %v", result.Health)
	}
}

// fatal ends a helper as testing.T would, and keeps its message.
type fatal struct {
	testing.TB
	text string
}

func (f *fatal) Fatalf(format string, args ...any) {
	f.text = fmt.Sprintf(format, args...)
	panic(f)
}

func TestPlayFailsTheTest(t *testing.T) {
	got := &fatal{TB: t}
	defer func() {
		if recover() != got || !strings.Contains(got.text, "cannot answer") {
			t.Errorf("the helper reported %q", got.text)
		}
	}()
	wiretest.Play(got, sample, "imu", wiretest.Options{Overrides: []string{"imus.imu.rate=50"}})
}
