package calibration

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestAFileHasTheSecondVersionOnlyWhileItHoldsACamera(t *testing.T) {
	front := must(Load("testdata/v2.json")).Cameras["front"]
	if front.FX != 536.07 || front.Distortion[4] != 0.252 {
		t.Fatalf("got %+v", front)
	}
	path := saved(t, sample)
	before := must(Load(path))
	must(0, Update(path, func(f *File) { f.Cameras["front"] = front }))
	must(0, Update(path, func(*File) {}))
	if got := must(Load(path)); got.Version != 2 || !reflect.DeepEqual(got.Cameras["front"], front) {
		t.Errorf("got %+v", got)
	}
	must(0, Update(path, func(f *File) { clear(f.Cameras) }))
	if got := must(Load(path)); !reflect.DeepEqual(got, before) {
		t.Errorf("got %+v", got)
	}
}

func TestALensWithANumberMissingIsDamaged(t *testing.T) {
	text := string(must(os.ReadFile("testdata/v2.json")))
	for cut, want := range map[string]string{`"cx": 342.37,`: "cameras.front.cx", `, 0.252`: "cameras.front.distortion: it has 4 numbers"} {
		if _, err := Load(saved(t, strings.Replace(text, cut, "", 1))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
