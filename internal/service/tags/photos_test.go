//go:build opencv && publicdata

package tags_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/vision"
)

var folder = flag.String("folder", "", "photos of tags, each with its answers in a .txt file")

func readAnswers(t *testing.T, path string) (tags []vision.Tag) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var tag vision.Tag
		c := &tag.Corners
		if _, err := fmt.Sscanf(line, "%d, (%f %f), (%f %f), (%f %f), (%f %f)", &tag.ID, &c[0].X, &c[0].Y, &c[1].X, &c[1].Y, &c[2].X, &c[2].Y, &c[3].X, &c[3].Y); err != nil {
			t.Fatalf("%s: %q: %v", path, line, err)
		}
		tags = append(tags, tag)
	}
	return tags
}

// worstCorner is how far the answers are from the nearest tags found, in pixels.
func worstCorner(answers, found []vision.Tag) (worst float64) {
	for _, want := range answers {
		nearest := math.Inf(1)
		for _, got := range found {
			var apart float64
			for i, c := range got.Corners {
				apart = max(apart, math.Hypot(c.X-want.Corners[i].X, c.Y-want.Corners[i].Y))
			}
			if got.ID == want.ID {
				nearest = min(nearest, apart)
			}
		}
		worst = max(worst, nearest)
	}
	return worst
}

func TestRealPhotos(t *testing.T) {
	waiting, _ := filepath.Glob(filepath.Join(*folder, "*.txt"))
	if len(waiting) == 0 {
		t.Fatalf("there are no answers in %q", *folder)
	}
	text := fmt.Sprintf("{cameras: {eye: {source: %q, fps: 2}}, tags: {}, mqtt: {broker: off}, api: {listen: off}}", *folder)
	config, err := robot.Parse("photos.yaml", []byte(text), robot.Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	frames := make(chan vision.Tags, 1000)
	var last uint64
	r, err := robot.New(config, robot.Options{StateDir: t.TempDir(), AfterTick: func(w *engine.World) {
		if found, _ := engine.Get[vision.Tags](w, "eye"); found.Frame != last {
			last = found.Frame
			frames <- found
		}
	}})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Stop() }()

	for timeUp := time.After(time.Minute); len(waiting) > 0; {
		select {
		case <-timeUp:
			t.Fatalf("no frame had just the tags of %v", waiting)
		case found := <-frames:
			waiting = slices.DeleteFunc(waiting, func(path string) bool {
				answers := readAnswers(t, path)
				worst := worstCorner(answers, found.Tags)
				same := worst < 0.5 && len(found.Tags) == len(answers)
				if same {
					t.Logf("%s: all %d tags and no other, with the worst corner %.2f px out", filepath.Base(path), len(answers), worst)
				}
				return same
			})
		}
	}
}
