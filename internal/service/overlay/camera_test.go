package overlay

import (
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func TestACameraGetsTheWholeLensUnlessItsConfigHasOne(t *testing.T) {
	saved := calibration.Camera{Width: 640, Height: 480, FX: 501, FY: 502, CX: 321, CY: 241, Distortion: []float64{-0.2, 0.1, 1e-6, 0, 3}}
	measured := camera.Lens{Width: 640, Height: 480, FX: 501, FY: 502, CX: 321, CY: 241, Distortion: [5]float64{-0.2, 0.1, 1e-6, 0, 3}}
	for _, c := range []struct {
		key, more, warned string
		want              camera.Lens
	}{
		{"front", "", "", measured},
		{"front", ", lens: null", "", measured},
		{"rear", "", "state_dir", camera.Lens{}},
		{"front", ", lens: {width: 64, height: 48, fx: 50, fy: 50, cx: 32, cy: 24}", "cameras.front.lens", camera.Lens{Width: 64, Height: 48, FX: 50, FY: 50, CX: 32, CY: 24}},
	} {
		root, problems := yamlfile.Parse("eye.yaml", []byte("cameras: {"+c.key+": {source: clip.mp4"+c.more+"}}"))
		var before, after map[string]camera.Config
		problems = append(problems, yamlfile.Decode(root.Find("cameras"), &before)...)
		warned := ""
		root, more := Apply(Config{Root: root, Cameras: before, Warn: func(key, _ string) { warned += key }},
			calibration.File{Cameras: map[string]calibration.Camera{"front": saved}}, "calibration.json")
		problems = append(append(problems, more...), yamlfile.Decode(root.Find("cameras"), &after)...)
		var got camera.Lens
		if lens := after[c.key].Lens; lens != nil {
			got = *lens
		}
		if got != c.want || warned != c.warned || len(problems) > 0 {
			t.Errorf("%s%s: got %+v, a warning of %q, and %v", c.key, c.more, got, warned, problems)
		}
	}
}
