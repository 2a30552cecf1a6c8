package behavior

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/vision"
)

func TestAListIsSetFromItsItemsAndNeverChangesAfterwards(t *testing.T) {
	r := newRig(t, doing("add: {n: 1}\n      - set: {front.vision.blobs: {blobs: [{x: 'min(n, 1)'}, {x: 5, y: 6}]}}"), Host{})
	r.tick(1)
	first, _ := get[vision.Blobs](r, "front")
	r.tick(1)
	second, _ := get[vision.Blobs](r, "front")
	if !slices.Equal(first.Blobs, []vision.Blob{{}, {X: 5, Y: 6}}) || !slices.Equal(second.Blobs, []vision.Blob{{X: 1}, {X: 5, Y: 6}}) {
		t.Errorf("got %v and then %v", first.Blobs, second.Blobs)
	}
	if n := alloctest.CountInside("behavior.(*list).build", func() { r.tick(10) }); n > 0 {
		t.Errorf("an equal list took %d allocations", n)
	}
}

func TestAListMayBeEmptyButNotAnExpression(t *testing.T) {
	r := newRig(t, doing("set: {front.vision.blobs: {blobs: []}}"), Host{})
	r.tick(2)
	if got, ok := get[vision.Blobs](r, "front"); !ok || len(got.Blobs) != 0 {
		t.Errorf("got %v", got)
	}
	schema := Schema{Components: []Component{{Name: "test/list", Type: reflect.TypeFor[struct{ Items []float64 }]()}}}
	_, err := Compile(schema, Source{Name: "rules.yaml", Text: doing("set: {test.list: {Items: 3}}")})
	if err == nil || !strings.Contains(err.Error(), "each item written out") {
		t.Errorf("got %v", err)
	}
}
