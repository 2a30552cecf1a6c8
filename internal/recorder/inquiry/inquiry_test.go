package inquiry_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

// record has goals that count as written in ticks 6 and 101, and ends with tick 120.
func record(t *testing.T) string {
	return toy.New(t).Start(toy.Systems()...).Step(5).Set(toy.Goal{Speed: 2, Note: "=1+1"}).Step(95).Set(toy.Goal{Speed: -3, Note: "a,\"b\""}).Step(20).File()
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestLogFilters(t *testing.T) {
	file := record(t)
	ticks := func(filter inquiry.Filter) (ticks []uint64, err error) {
		_, err = inquiry.Log(file, filter, func(w *inquiry.Write, _ json.RawMessage) error {
			ticks = append(ticks, w.Tick)
			return nil
		})
		return ticks, err
	}
	for _, c := range []struct {
		filter inquiry.Filter
		want   []uint64
	}{
		{inquiry.Filter{Components: []string{"goal"}}, []uint64{6, 101}},
		{inquiry.Filter{Components: []string{"toy/total"}, From: inquiry.Moment{Tick: 116, IsSet: true}}, []uint64{116, 118, 120}},
		{inquiry.Filter{Entities: []string{"probe"}, To: inquiry.Moment{Time: 20 * time.Millisecond, IsSet: true}}, []uint64{1, 1, 2, 2}},
	} {
		if got, err := ticks(c.filter); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %v, %v; want %v", c.filter, got, err, c.want)
		}
	}
	_, err := ticks(inquiry.Filter{Components: []string{"totl"}})
	wantError(t, err, `did you mean "total"?`)
	_, err = ticks(inquiry.Filter{Entities: []string{"nobody"}})
	wantError(t, err, "use one of probe, self")
}

func TestCSVKeepsTextAsText(t *testing.T) {
	file := record(t)
	for wide, want := range map[bool]string{
		true:  "tick,time,entity,component,speed,note\n6,0.05,self,toy/goal,2,'=1+1\n101,1,self,toy/goal,-3,\"a,\"\"b\"\"\"\n",
		false: "tick,time,entity,component,field,value\n6,0.05,self,toy/goal,speed,2\n6,0.05,self,toy/goal,note,'=1+1\n101,1,self,toy/goal,speed,-3\n",
	} {
		var out strings.Builder
		table := inquiry.NewCSV(&out, wide)
		_, err := inquiry.Log(file, inquiry.Filter{Components: []string{"goal"}}, table.Write)
		if err != nil || table.Close() != nil || !strings.HasPrefix(out.String(), want) {
			t.Errorf("got %s, %v; want %s", out.String(), err, want)
		}
	}
}

func TestWorldIsAsItWasAtTheEndOfATick(t *testing.T) {
	file := record(t)
	for tick, want := range map[uint64]string{5: "", 6: `{"speed":2`, 100: `{"speed":2`, 101: `{"speed":-3`} {
		state, err := inquiry.World(file, &tick)
		if err != nil {
			t.Fatal(err)
		}
		goal := ""
		for _, v := range state.Values {
			if v.Component == "toy/goal" {
				goal, _, _ = strings.Cut(string(v.Value), ",")
			}
		}
		if goal != want {
			t.Errorf("at tick %d the goal is %s, want %s", tick, goal, want)
		}
	}
	if state, err := inquiry.World(file, nil); err != nil || state.Tick != 120 || len(state.Values) != 6 {
		t.Errorf("at the end: %+v, %v", state, err)
	}
	_, err := inquiry.World(file, new(uint64(121)))
	wantError(t, err, "ends with tick 120")
}

func TestALaterFileStandsAlone(t *testing.T) {
	r := toy.New(t)
	r.Config.FileAge = time.Second
	files, _ := r.Start(toy.Systems()...).Set(toy.Goal{Speed: 2}).Step(150).Finish()
	_, err := inquiry.World(files[1], new(uint64(50)))
	wantError(t, err, "try the file before it")
	why, err := inquiry.Scope{}.Why(files[1], "goal", "", nil)
	if err != nil || why.Values[0].Tick != 1 || why.Values[0].End != "written before this part of the recording" {
		t.Errorf("got %+v, %v", why, err)
	}
}

func TestFailuresComeWithWhatTheyRead(t *testing.T) {
	file := record(t)
	var got []string
	list := func(f inquiry.Failure) error {
		got = append(got, fmt.Sprint(f.System, " ", f.Tick, " ", f.Error, " ", f.Reads[0].Component, len(f.Reads)))
		return nil
	}
	for _, system := range []string{"", "judge", "think"} {
		if _, err := inquiry.Failures(file, system, list); err != nil {
			t.Fatal(err)
		}
	}
	if want := "toy/judge 15 no verdict toy/late2"; !slices.Equal(got, []string{want, want}) {
		t.Errorf("got %q", got)
	}
	_, err := inquiry.Failures(file, "jugde", list)
	wantError(t, err, `did you mean "judge"?`)
}

func outline(causes []*inquiry.Cause, indent string) (text string) {
	for _, c := range causes {
		text += strings.TrimRight(fmt.Sprintf("%s%s %s@%d %s", indent, c.How, c.Component, c.Tick, c.End), " ") + "\n" + outline(c.Inputs, indent+"  ")
	}
	return text
}

func TestWhyWalksBackToSamplesAndMessages(t *testing.T) {
	file := record(t)
	why, err := inquiry.Scope{}.Why(file, "idea", "self", new(uint64(92)))
	if err != nil {
		t.Fatal(err)
	}
	const want = ` toy/idea@91
  read toy/total@90
    read toy/goal@6 came from mqtt toy/goal/set
    streamed toy/sample@89 a sensor's sample
    streamed toy/sample@89 a sensor's sample
    streamed toy/sample@90 a sensor's sample
    streamed toy/sample@90 a sensor's sample
    recalled toy/total@88 an earlier run: ask about tick 88 to go on
`
	if got := outline(why.Values, ""); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	_, err = inquiry.Scope{}.Why(file, "goal", "", new(uint64(2)))
	wantError(t, err, "no entity holds toy/goal at tick 2")
}

func TestWhyKeepsToItsScope(t *testing.T) {
	file := record(t)
	for want, scope := range map[string]inquiry.Scope{
		" toy/idea@91 raise --depth to go on\n":                                                {Depth: new(0)},
		" toy/idea@91\n  read toy/total@90 raise --depth to go on\n":                           {Depth: new(1)},
		" toy/idea@91\n  read toy/total@90\n    read toy/goal@6 came from mqtt toy/goal/set\n": {Filter: []string{"goal"}},
		" toy/idea@91 none of its inputs matches the filter\n":                                 {Filter: []string{"verdict"}},
	} {
		why, err := scope.Why(file, "idea", "self", new(uint64(92)))
		if err != nil || outline(why.Values, "") != want {
			t.Errorf("got %+v, %v; want\n%s", why, err, want)
		}
	}
	_, err := inquiry.Scope{Filter: []string{"prbe"}}.Why(file, "idea", "", nil)
	wantError(t, err, `did you mean "probe"?`)
}

func TestWhyFollowsAValueThatWasWrittenLongBefore(t *testing.T) {
	r := toy.New(t).Start(toy.Systems()...).Set(toy.Goal{Speed: 2}).Step(20)
	r.Must(r.World.SetPaused("integrate", true))
	why, err := inquiry.Scope{}.Why(r.Step(200).File(), "total", "", nil)
	if got := outline(why.Values, ""); err != nil || !strings.Contains(got, "streamed toy/sample@19") {
		t.Errorf("got %s, %v", got, err)
	}
}
