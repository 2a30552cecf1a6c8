package tags_test

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const lens = "cameras.front.lens={width: 1280, height: 720, fx: 900, fy: 900, cx: 640, cy: 360}"

// check does what the command does, to the shipped config with some changes.
func check(t *testing.T, own robot.Extensions, set ...string) (*robot.Robot, error) {
	config, err := robot.Load("../../../configs/dock.yaml", own, append(set, "state_dir="+t.TempDir())...)
	if err == nil {
		err = sim.Check(config)
	}
	if err != nil {
		return nil, err
	}
	return robot.New(config, robot.Options{})
}

func TestMistakesAreExplained(t *testing.T) {
	for set, want := range map[string]string{
		"tags.size=120":                "tags.size",
		"tags.family=36h11":            "tag36h11",
		"tags.cameras=[frnt]":          `"front"`,
		"tags.named.dock.id=587":       "give 0 to 586",
		"tags.named.door={size: 0.1}":  "say which tag",
		"tags.named.door.id=0":         "already called dock",
		"tags.named.left.id=1":         "has the same key",
		"cameras=null":                 "no camera to find tags with",
		lens:                           "another shape than its frames of 640×480",
		"cameras.front.mount.z=120":    "give it in metres",
		"cameras.front.mount.pitch=15": "15° is 0.2618",
		"sim.tags.dock.id=-1":          "has no tag -1",
	} {
		if _, err := check(t, robot.Extensions{}, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}

func TestCheckWarnsJustWhenPosesWillBeUnknown(t *testing.T) {
	calibrated := []string{lens, "cameras.front.height=360"}
	for _, c := range []struct {
		set  []string
		want string
	}{
		{nil, "cameras.front: its lens is not known"},
		{append(calibrated, "tags.named.dock={id: 0}"), "tags.named.dock: its size is not known"},
		{append(calibrated, "behaviors=null", "tags={}"), "the tags' size is not known"},
		{calibrated, ""},
		{[]string{lens, "cameras.front.source=rtsp://camera.invalid/"}, ""}, // a stream's size is its own
	} {
		r, err := check(t, robot.Extensions{}, c.set...)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Warnings(), "\n"); !strings.Contains(got, c.want) || strings.Contains(got, "no pose") != (c.want != "") {
			t.Errorf("%v: got %s, want %q", c.set, got, c.want)
		}
	}
}

type ownTags struct{ Count int }

type ownFinder struct{ Tags engine.Writes[ownTags] }

func (ownFinder) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }
func (ownFinder) Run(engine.Tick) error     { return nil }

func TestAProgramKeepsItsOwnTagFinder(t *testing.T) {
	component := engine.ComponentOf(ownTags{})
	component.Name = "vision/tags"
	own := robot.Extensions{Systems: []engine.System{engine.Named("perceive/tags", ownFinder{})}, Components: []engine.Component{component}}
	for _, set := range []string{"tags=null", "tags.size=0.1"} {
		if _, err := check(t, own, "behaviors=null", set); err != nil {
			t.Errorf("%s: %v", set, err)
		}
	}
}
