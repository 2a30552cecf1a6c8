package checkerboard

import (
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
)

func TestABoardIsReadAsPeopleWriteIt(t *testing.T) {
	for text, ok := range map[string]bool{"9x6": true, " 9 X 6": true, "9×6": true, "9,6": true, "9": false, "2x6": false, "9x600": false, "9x6x25": false} {
		if b, err := ParseBoard(text); (err == nil) != ok || ok && b != (Board{9, 6}) {
			t.Errorf("%q: got %v, %v", text, b, err)
		}
	}
}

func FuzzParseBoard(f *testing.F) {
	f.Add("9x6")
	f.Fuzz(func(t *testing.T, text string) {
		if b, err := ParseBoard(text); err == nil {
			if again, err := ParseBoard(b.String()); err != nil || again != b {
				t.Errorf("%q became %v: %v", text, again, err)
			}
		}
	})
}

func viewAt(x, y float32) View {
	v := View{Width: 800, Height: 600}
	for i := range 9 {
		v.corners = append(v.corners, [2]float32{x + float32(i%3*20), y + float32(i/3*20)})
	}
	return v
}

func TestOnlyViewsThatDifferAreKeptAndTheDullestGivesWay(t *testing.T) {
	views := Views{Board: Board{3, 3}}
	turned := viewAt(5, 0)
	slices.Reverse(turned.corners)
	if !views.Add(viewAt(0, 0)) || views.Add(turned) {
		t.Error("a view that was counted from the other end was taken for a new one")
	}
	for i := range 2 * maxViews {
		views.Add(viewAt(200+float32(i%8*40), 200+float32(i/8*40)))
	}
	if views.Len() != maxViews || views.Unvisited() != "top right" {
		t.Errorf("%d views, and none at the %s", views.Len(), views.Unvisited())
	}
}

func TestAViewOfAStillBoardReplacesOneOfAMovingBoard(t *testing.T) {
	views := Views{Board: Board{3, 3}}
	views.Add(viewAt(0, 0))
	views.Steady(viewAt(10, 0), viewAt(0, 0))
	moving := views.views[0].corners[0][0]
	views.Steady(viewAt(11, 0), viewAt(10, 0))
	if still := views.views[0].corners[0][0]; moving != 0 || still != 11 {
		t.Errorf("kept the view at %g, and then that at %g", moving, still)
	}
}

func TestADistortionThatTurnsBackInsideThePictureIsNoticed(t *testing.T) {
	for k3, want := range map[float64]bool{0: false, 0.25: false, -2: true} {
		if foldsBack(camera.Lens{Width: 640, Height: 480, FX: 536, FY: 536, CX: 320, CY: 240, Distortion: [5]float64{0: -0.2, 4: k3}}) != want {
			t.Errorf("k3 = %g", k3)
		}
	}
}
