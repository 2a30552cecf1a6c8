package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

// wander moves every entity on every tick.
type wander struct {
	Entities []engine.Entity
	Pose     engine.Writes[body.Pose]
}

func (wander) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s wander) Run(t engine.Tick) error {
	at := t.Now().Seconds()
	for _, e := range s.Entities {
		s.Pose.Set(e, body.Pose{X: at / 3, Y: at / 7, Heading: at / 11})
	}
	return nil
}

func export(b *bench) (row report.Row, err error) {
	var entities []engine.Entity
	var topics []string
	for i := range 2000 {
		entities = append(entities, engine.Entity(fmt.Sprintf("e%04d", i)))
		topics = append(topics, fmt.Sprintf("cognet/rover/e%04d/body/pose", i))
	}
	var received atomic.Int64
	var sample atomic.Value
	if _, err := b.client("cognet/rover/+/body/pose", func(m mqtt.Message) {
		if received.Add(1)%1000 == 1 {
			sample.Store(m.Payload())
		}
	}); err != nil {
		return row, err
	}
	bare, err := b.client("", nil)
	if err != nil {
		return row, err
	}
	// rate counts arrivals for a second, once send is under way, and lets the broker drain.
	rate := func(send func(context.Context) error) func() float64 {
		return func() float64 {
			ctx, cancel := context.WithCancel(context.Background())
			done := make(chan error)
			go func() { done <- send(ctx) }()
			time.Sleep(300 * time.Millisecond)
			before, began := received.Load(), time.Now()
			time.Sleep(time.Second)
			perSecond := float64(received.Load()-before) / time.Since(began).Seconds()
			cancel()
			err = errors.Join(err, <-done)
			for last := int64(-1); last != received.Load(); time.Sleep(50 * time.Millisecond) {
				last = received.Load()
			}
			return perSecond
		}
	}
	rates := report.Medians(5,
		rate(func(ctx context.Context) error { return runBridge(ctx, b.broker, entities) }),
		rate(func(ctx context.Context) error {
			payload := sample.Load()
			for i := 0; ctx.Err() == nil; i++ {
				bare.Publish(topics[i%len(topics)], 0, false, payload)
			}
			return nil
		}))
	ratio := rates[0] / rates[1]
	return report.Row{
		Work: "MQTT export of changing poses", Ours: fmt.Sprintf("%.0f messages/s", rates[0]),
		Baseline: fmt.Sprintf("bare paho, payloads ready-made: %.0f messages/s", rates[1]),
		Result:   fmt.Sprintf("%.2f×", ratio), Target: "at least 0.8×", Met: ratio >= 0.8,
	}, err
}

func runBridge(ctx context.Context, broker string, entities []engine.Entity) error {
	components := engine.Exported(body.Pose{})
	world, err := engine.New(engine.Options{Components: components}, wander{Entities: entities})
	if err != nil {
		return err
	}
	var config bridge.Config
	config.SetDefaults()
	config.Broker, config.Rate = broker, 1000
	began := time.Now()
	now := func() time.Duration { return time.Since(began) }
	link := bridge.New(bridge.NewPlan(config, components, nil), bridge.Robot{
		Name: "rover", Inputs: input.New(input.Options{Now: now}), Now: now, Wall: time.Now,
		Log: slog.New(slog.DiscardHandler), Health: func(device.State, error) {},
	})
	if err := link.Start(); err != nil {
		return err
	}
	defer link.Close()
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		world.Step(now())
		link.AfterTick(world)
	}
	return nil
}
