//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

// ownTags has the fields of vision/tags that the page draws. The static build has no tag finder to write the real one.
const ownTags = `export interface Spot { x: number; y: number }
export interface Marker { id: number; corners: Spot[] }
export interface Tags { frame: number; width: number; height: number; tags: Marker[] }
`

// place returns an element's left, top, width and height, as fractions of the camera's picture.
func (p *tab) place(selector string) [4]float64 {
	return evaluate[[4]float64](p, `((a, b) => [(a.x - b.x) / b.width, (a.y - b.y) / b.height, a.width / b.width, a.height / b.height])(
		document.querySelector(%q)?.getBoundingClientRect() ?? new DOMRect(), document.querySelector("#cameras img").getBoundingClientRect())`, selector)
}

func drawWhatWasFound(browser context.Context, t *testing.T) {
	const markup = `<b id="made">cat</b>`
	types := t.TempDir()
	if err := os.CopyFS(types, fstest.MapFS{"vision/tags.components.ts": {Data: []byte(ownTags)}}); err != nil {
		t.Fatal(err)
	}
	r := startRover(t, t.TempDir(), "cameras={front: {source: /dev/video0, width: 160, height: 120, fps: 10}}", "tracker.enabled=false",
		"types="+types, "inputs=[vision/detections, vision/tags]")
	p := r.openDashboard(browser)
	p.await(`document.querySelector("#cameras img")?.naturalWidth > 0`)
	newest := func() uint64 {
		var frame vision.Frame
		r.must(r.robot.Do(t.Context(), func(w *engine.World) { frame, _ = engine.Get[vision.Frame](w, "front") }))
		return frame.Sequence
	}
	find := func(frame uint64, more int) {
		boxes := fmt.Sprintf(`{"label": %q, "score": 0.87, "x": 0.5, "y": -0.2, "width": 0.25, "height": 0.5}`, markup) + strings.Repeat(`, {"label": "dog"}`, more)
		r.set("front", fmt.Sprintf(`"vision/detections": {"frame": %d, "boxes": [%s]}, "vision/tags": {"frame": %[1]d, "width": 640, "height": 480,
			"tags": [{"id": 7, "corners": [{"x": 64, "y": 240}, {"x": 192, "y": 240}, {"x": 192, "y": 120}, {"x": 64, "y": 120}]}]}`, frame, boxes))
	}
	shows := func(selector string) bool { return evaluate[bool](p, `Boolean(document.querySelector(%q))`, selector) }
	isAt := func(selector string, want [4]float64) bool {
		for i, got := range p.place(selector) {
			if math.Abs(got-want[i]) > 0.01 {
				return false
			}
		}
		return true
	}

	p.until("a box and a tag are drawn in their places, with their labels as text", func() bool {
		find(newest(), 0)
		return isAt(".detection.named", [4]float64{0.625, 0.15, 0.25, 0.5}) && isAt(".tag polygon", [4]float64{0.1, 0.25, 0.2, 0.25}) &&
			evaluate[string](p, `[...document.querySelectorAll(".detection .label, .tag-label")].map((l) => l.textContent).join()`) == markup+" 87%,7"
	})
	if shows("#made") {
		t.Error("a label became markup")
	}
	p.until("a list that the API gives as a digest is drawn", func() bool {
		find(newest(), 89)
		return evaluate[int](p, `document.querySelectorAll(".detection.named").length`) == 90
	})
	old := newest()
	p.until("what is said again and again of an old frame goes", func() bool {
		find(old, 0)
		return !shows(".detection") && !shows(".tag")
	})
	p.until("a box without a frame's number is drawn", func() bool { find(0, 0); return shows(".detection") })
	p.await(`!document.querySelector(".detection")`)
}
