package bridge

import (
	"bytes"
	"log/slog"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/safety"
)

// changer returns a bridge without a link, whose backlogs show what it would have sent. The function
// writes a value, and reports whether that woke the exporter.
func changer(t *testing.T, name string, export Export) (*Bridge, func(value any) (woken bool)) {
	components := engine.Exported(body.Pose{}, safety.Status{})
	world, err := engine.New(engine.Options{Components: components, Outside: map[string][]string{engine.Input: {"body/pose", "safety/status"}}})
	if err != nil {
		t.Fatal(err)
	}
	var config Config
	config.SetDefaults()
	export.Backlog = 10
	config.Export = map[string]Export{name: export}
	b := New(NewPlan(config, components, nil), Robot{Name: "rover", Now: func() time.Duration { return 0 }, Wall: time.Now, Log: slog.New(slog.DiscardHandler)})
	return b, func(value any) bool {
		if err := world.Set(engine.Self, value); err != nil {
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
}

// The exporter is not woken for a value that it may not send yet, so its timer must bring it back for that.
func TestAValueThatMayNotBeSentYetWakesNobodyButIsNotForgotten(t *testing.T) {
	const period = 500 * time.Millisecond
	b, change := changer(t, "body/pose", Export{Rate: 1 / period.Seconds()})
	if !change(body.Pose{X: 1}) {
		t.Error("the first value woke nobody")
	}
	if next := b.exporter.send(nil, false); next > period {
		t.Errorf("the exporter looks again only after %v", next)
	}
	if change(body.Pose{X: 2}) {
		t.Error("the second value woke the exporter")
	}

	poses := b.exporter.byName["body/pose"][0]
	poses.topics[0].taken = time.Now().Add(-period) // as when the timer fires
	b.exporter.send(nil, false)
	if sent := poses.backlog.messages; len(sent) != 2 || !bytes.Contains(sent[1].Payload, []byte(`"x":2`)) {
		t.Errorf("%d values were sent, or not the second", len(sent))
	}
}

func TestEveryChangeOfTheSafetyStatusWakesTheExporter(t *testing.T) {
	b, change := changer(t, "safety/status", Export{})
	for i := range 4 {
		if !change(safety.Status{Stopped: i%2 == 0}) {
			t.Fatalf("change %d woke nobody", i)
		}
		b.exporter.send(nil, false)
	}
	if sent := b.exporter.byName["safety/status"][0].backlog.messages; len(sent) != 4 {
		t.Errorf("%d of 4 were sent", len(sent))
	}
}
