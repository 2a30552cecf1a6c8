package engine_test

import (
	"testing"

	"github.com/cognet-robot/cognet/engine"
)

type Tally struct{ Value int }

func TestAMutedRowIsCopiedWithoutWakingTheViewer(t *testing.T) {
	level := engine.ComponentOf(Tally{})
	w, err := engine.New(engine.Options{Components: []engine.Component{level}, Outside: map[string][]string{engine.Input: {level.Name}}})
	if err != nil {
		t.Fatal(err)
	}
	m, count := engine.NewMirror(func(engine.Component) bool { return true }), 0
	change := func(e engine.Entity, wantWoken bool) {
		t.Helper()
		count++
		if err := w.Set(e, Tally{count}); err != nil {
			t.Fatal(err)
		}
		w.Publish(m)
		if woken := len(m.Changed()) > 0; woken != wantWoken {
			t.Fatalf("change %d, of %s: woken is %v", count, e, woken)
		} else if woken {
			<-m.Changed()
		}
	}
	muteFirst := func() { m.View(func(engine.Stamp, []engine.Table) { m.Mute(0, 0) }) }
	change("b", true)
	change("c", true)

	muteFirst()
	change("c", true)
	change("b", false)
	m.View(func(_ engine.Stamp, tables []engine.Table) {
		if got := tables[0].Value(0).Interface(); got != (Tally{count}) {
			t.Errorf("the muted row has %v", got)
		}
	})
	change("b", true) // that view ended the muting

	muteFirst()
	change("a", true) // a new entity, in the place of the muted row
}
