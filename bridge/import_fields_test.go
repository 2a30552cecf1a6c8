package bridge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

func routeOf(t testing.TB, i Import) route {
	known := engine.Exported(body.Pose{}, drive.Auto{}, joint.Goal{})
	return NewPlan(Config{Import: []Import{i}}, known, func(key, problem string) { t.Fatal(key, problem) }).routes[0]
}

func climate(paths map[string]string) Import {
	return Import{Topic: "a", Component: "home/climate", Fields: map[string]string{"Humidity": "number", "Temperature": "number"}, Paths: paths}
}

func TestAnImportFindsItsFieldsOrSaysWhyNot(t *testing.T) {
	const two = `{"Humidity":40,"DS-1":{"Temperature":1},"DS-2":{"Temperature":2}}`
	anywhere := climate(nil)
	goal, auto := Import{Topic: "a", Component: "joint/goal"}, Import{Topic: "a", Component: "drive/auto"}
	for _, c := range []struct {
		Import
		message, value, said string // value is empty if nothing is written
	}{
		{anywhere, `{"Humidity":0,"Temperature":0}`, "{0 0}", ""},
		{anywhere, `{"Time":"x","AM2301":{"Temperature":21.5,"Humidity":"40"}}`, "{40 21.5}", ""},
		{anywhere, "\ufeff" + `[{"a":[{"Temperature":21.5}],"Humidity":40}]`, "{40 21.5}", ""},
		{anywhere, `{"Humidity":40,"Temperature":1,"cpu":{"Temperature":70}}`, "{40 1}", ""},
		{anywhere, two, "{40 0}", `Temperature could be ["DS-1.Temperature", "DS-2.Temperature"]: choose one`},
		{climate(map[string]string{"Temperature": "DS-2.Temperature"}), two, "{40 2}", ""},
		{climate(map[string]string{"Temperature": "DS-3.Temperature"}), `{"Humidity":4,"Temperature":1}`, "{4 NaN}", "Temperature is missing"},
		{climate(map[string]string{"Temperature": "Temperature.0.pm2.5"}), `{"Humidity":4,"Temperature":[{"pm2.5":7}]}`, "{4 7}", ""},
		{anywhere, `{"Humidity":40}`, "{40 0}", `Temperature is missing among ["Humidity"]`},
		{anywhere, `{"bme":{"temperature":21}}`, "", `there is "bme.temperature": if that is it, add paths: {Temperature: "bme.temperature"}`},
		{anywhere, `{"Temprature":21,"Humidity":40}`, "{40 0}", `there is "Temprature"`},
		{anywhere, `{"POWER":"ON"}`, "", `none of the fields of home/climate: Humidity is missing among ["POWER"]`},
		{anywhere, `{}`, "", "none of the fields"},
		{anywhere, `{"a":{"Temperature":null}}`, "", `"a.Temperature" is "null", which is not of its type`},
		{anywhere, `{"Humidity":40,"units":{"Temperature":"C"}}`, "{40 0}", "not of its type"},
		{anywhere, `{"a":[` + strings.Repeat("0,", maxPlaces) + `{"Temperature":1}]}`, "", "first 4096 values"},
		{Import{Topic: "a", Component: "body/pose"}, `{"pose":{"x":1,"y":2}}`, "{1 2 0}", "is missing"},
		{Import{Robot: "b", Components: []string{"body/pose"}}, `{"x":0}`, "{0 0 0}", ""},
		{Import{Robot: "b", Components: []string{"body/pose"}}, `{"north":1}`, "", "none of the fields"},

		// Nothing moves on a guess, and what halted the robot still does.
		{goal, `{"Position":1}`, "", `there is "Position"`},
		{goal, `{"last":{"position":1}}`, "", `there is "last.position"`},
		{auto, `{"last":{"linear":1}}`, "{0 0 0}", `there is "last.linear"`},
		{auto, `{"stop":true}`, "{0 0 0}", ""},
		{auto, `{"linear":1}`, "{1 0 0}", ""},
	} {
		value, doubt, err := routeOf(t, c.Import).decode([]byte(c.message))
		got, said := fmt.Sprint(value), ""
		if err != nil {
			got, said = "", err.Error()
		} else if doubt != nil {
			said = doubt.Error()
		}
		if got != c.value || !strings.Contains(said, c.said) || c.said == "" && said != "" {
			t.Errorf("%.80s: got %q and %q, want %q and %q", c.message, got, said, c.value, c.said)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(`{"a":[{"Temperature":1}],"b":{"humidity":"2"}}`)
	f.Add(`[{"":{"Humidity":1}},null]`)
	r := routeOf(f, climate(map[string]string{"Temperature": "a.0.Temperature"}))
	f.Fuzz(func(t *testing.T, message string) {
		value, _, err := r.decode([]byte(message))
		if err == nil && fmt.Sprint(value) == "{0 0}" && !strings.ContainsAny(message, `01\`) {
			t.Errorf("%q became zeros", message)
		}
	})
}
