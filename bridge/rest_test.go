package bridge

import (
	"log/slog"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
)

// The exporter is not woken for a value that it may not send yet, so its timer must bring it back for that.
func TestAValueThatMayNotBeSentYetWakesNobodyButIsNotForgotten(t *testing.T) {
	const period = 500 * time.Millisecond
	components := engine.Exported(body.Pose{})
	world, err := engine.New(engine.Options{Components: components, Outside: map[string][]string{engine.Input: {"body/pose"}}})
	if err != nil {
		t.Fatal(err)
	}
	var config Config
	config.SetDefaults()
	config.Export = map[string]Export{"pose": {Rate: 1 / period.Seconds(), Backlog: 10}} // a backlog takes values without a link
	b := New(NewPlan(config, components, nil), Robot{Name: "rover", Now: func() time.Duration { return 0 }, Wall: time.Now, Log: slog.New(slog.DiscardHandler)})
	change := func(x float64) (woken bool) {
		if err := world.Set(engine.Self, body.Pose{X: x}); err != nil {
			t.Fatal(err)
		}
		world.Publish(b.mirror)
		select {
		case <-b.mirror.Changed():
			return true
		default:
			return false
		}
	}
	if !change(1) {
		t.Error("the first value woke nobody")
	}
	if next := b.exporter.send(nil, false); next > period {
		t.Errorf("the exporter looks again only after %v", next)
	}
	if change(2) {
		t.Error("the second value woke the exporter")
	}
}
