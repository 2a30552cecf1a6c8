package calibration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/cognet-robot/cognet/drivers/imu"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var sample = string(must(os.ReadFile("testdata/v1.json")))

func saved(t *testing.T, text string) string {
	path := Path(t.TempDir(), false)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestVersionOneLoadsHoweverAnEditorSavedIt(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(sample, ""), "\x00") + "\x00"
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), utf16} {
		f := must(Load(saved(t, text)))
		if f.Joints["elbow"] != (Joint{ID: 3, CountsPerTurn: 4096, Zero: 0.25, Low: -0.5, High: 0.75}) || f.IMUs["imu"].MagHardIron[2] != 20.1e-6 {
			t.Errorf("%+v", f)
		}
	}
}

func TestADamagedFileIsReportedAndLeftAsItIs(t *testing.T) {
	edited := func(from, to string) string { return strings.Replace(sample, from, to, 1) }
	for text, want := range map[string]string{
		"":                               "is damaged",
		"{}":                             `lacks "version"`,
		sample[:200]:                     "line 9",
		sample + sample:                  "after top-level value",
		edited(`1,`, `3, "more": 1,`):    "upgrade cognet",
		edited("gyro_bias", "gyro_bais"): "gyro_bais",
		edited("0.012", "12"):            "imus.imu.calibration.gyro_bias",
		edited("0.012, ", ""):            "it has 2 numbers",
		edited(`"chip": "mpu6050",`, ""): "names no chip",
		edited("0.25", `"0.25"`):         "line 14: zero has the wrong kind of value: string",
		edited(`"zero": 0.25, `, ""):     "joints.elbow lacks zero",
		edited("-0.5", "null"):           "line 14: a null",
		edited("0.012", "null"):          "line 6: a null",
		edited(`"elbow": {`, `"elbow": {}, "elbow": {`): `line 14: "elbow" is there twice`,
		edited("0.75", "-0.75"):                         "joints.elbow",
		sample + strings.Repeat(" ", 1<<18):             "over 256 KiB",
	} {
		path := saved(t, text)
		_, loading := Load(path)
		for _, err := range []error{loading, Ready(path), Update(path, func(*File) {})} {
			if got := fmt.Sprint(err); !strings.Contains(got, want) || !strings.Contains(got, path) || !strings.Contains(got, "cognet calibrate again") {
				t.Errorf("want %q, got %v", want, err)
			}
		}
		if string(must(os.ReadFile(path))) != text {
			t.Errorf("%s: the file was overwritten", want)
		}
	}
}

func TestUpdatesKeepTheRestEvenWhenTheyRace(t *testing.T) {
	path := saved(t, sample)
	want := must(Load(path))
	reader := must(os.Open(path))
	defer reader.Close()
	var all sync.WaitGroup
	for i := range 6 {
		key, j := fmt.Sprint("joint", i), Joint{ID: i, CountsPerTurn: 4096, High: 1}
		want.Joints[key] = j
		all.Go(func() { must(0, Update(path, func(f *File) { f.Joints[key] = j })) })
	}
	all.Wait()
	if Update(path, func(f *File) { f.Joints["elbow"] = Joint{} }) == nil {
		t.Error("saved a joint with no range")
	}
	if got := must(Load(path)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if os.SameFile(must(reader.Stat()), must(os.Stat(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error("the file was rewritten in place, or another was left beside it")
	}
}

func TestOneMeasurementKeepsTheOthersOfTheSameChipOnly(t *testing.T) {
	old, measured := must(Load("testdata/v1.json")).IMUs["imu"], imu.Calibration{GyroBias: []float64{0.1, 0.2, 0.3}}
	if got := old.With("auto", measured); got.GyroBias[0] != 0.1 || !reflect.DeepEqual(got.AccelScale, old.AccelScale) {
		t.Errorf("%+v", got)
	}
	if got := old.With("bno055", measured); !reflect.DeepEqual(got, IMU{"bno055", measured}) {
		t.Errorf("%+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(sample[:200]))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			return
		}
		written := must(json.Marshal(file))
		if again, err := parse(written); err != nil || !bytes.Equal(must(json.Marshal(again)), written) {
			t.Fatalf("%s does not load again: %v", written, err)
		}
	})
}
