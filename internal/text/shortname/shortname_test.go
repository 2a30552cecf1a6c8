package shortname

import (
	"errors"
	"testing"
)

var components = Set{Kind: "component", Names: []string{"joint/auto", "drive/auto", "drive/teleop", "arm/left/grip", "body/pose", "pose"}}

func TestANameMeansTheOneFullNameThatItFits(t *testing.T) {
	for name, want := range map[string]string{
		"drive/auto": "drive/auto",
		"teleop":     "drive/teleop",
		"grip":       "arm/left/grip",
		"left/grip":  "arm/left/grip",
		"pose":       "pose",
	} {
		if got, err := components.Resolve(name); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %s", name, got, err, want)
		}
	}
}

func TestAnErrorSaysWhatToWriteInstead(t *testing.T) {
	for _, c := range []struct {
		set        Set
		name, want string
	}{
		{components, "auto", `"auto" is ambiguous: write one of drive/auto, joint/auto`},
		{components, "eleop", `there is no component "eleop": did you mean "teleop"?`},
		{components, "drive/telop", `there is no component "drive/telop": did you mean "drive/teleop"?`},
		{components, "elsewhere/teleop", `there is no component "elsewhere/teleop": did you mean "teleop"?`},
		{components, "", `there is no component "": use one of arm/left/grip, body/pose, drive/auto, drive/teleop, joint/auto, pose`},
		{Set{Kind: "system"}, "qqqq", `there is no system "qqqq": there are none`},
	} {
		_, err := c.set.Find(c.name)
		if err == nil || err.Error() != c.want || errors.Is(err, ErrAmbiguous) != (c.name == "auto") {
			t.Errorf("%q: got %v, want %s", c.name, err, c.want)
		}
	}
}

func TestALookupThatSucceedsAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { _, _ = components.Resolve("teleop") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
