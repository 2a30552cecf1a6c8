package wiretest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/playback"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// A playback holds the device's entries and values in memory.
const (
	maxEntries = 1 << 20
	maxData    = 256 << 20
	maxTicks   = 1 << 22
)

// Run plays the device with a key in the config back to its driver. It opens no
// device, and needs no file but the recording. If a request cannot be answered,
// the error comes with the result up to that point.
func Run(path, key string, options Options) (*Result, error) {
	config, script, notes, err := load(path, key, options.Until)
	if err != nil {
		return nil, err
	}
	r := &run{clock: clock.NewVirtual(), script: script, commands: map[engine.Entity]joint.Command{}}
	defer r.clock.Close()
	r.player = playback.NewPlayer(script, r.clock)
	r.player.Answer = options.answer
	recorded := robot.RecordedDevice{Path: path, Config: config, Key: key, Extensions: options.Extensions, Overrides: options.Overrides}
	if err := r.build(recorded); err != nil {
		return nil, err
	}
	if span := script.End - script.Start; span/r.period > maxTicks {
		return nil, fmt.Errorf("%s covers %v, which is over %d ticks: set Options.Until", path, span, maxTicks)
	}
	result := r.play()
	result.Notes = notes
	if err := r.player.Err(); err != nil {
		return result, fmt.Errorf("%s, device %s: %w", path, key, err)
	}
	return result, nil
}

func load(path, key string, until time.Duration) (config string, script *playback.Script, notes []string, err error) {
	file, err := recording.Open(path)
	if err != nil {
		return "", nil, nil, err
	}
	defer file.Close()
	var entries []*wire.Entry
	size, cut := 0, false
	found, err := inquiry.Entries(context.Background(), path, key, func(e *wire.Entry) error {
		if until != 0 && e.Time > until+time.Second { // a request just before the end still needs its answer
			cut = true
			return nil
		}
		if size += e.DataSize(); len(entries) == maxEntries || size > maxData {
			return fmt.Errorf("%s has too much of %s to play: set Options.Until to before %.0f s", path, key, e.Time.Seconds()-1)
		}
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return "", nil, nil, err
	}
	if script, err = playback.NewScript(entries); err != nil {
		return "", nil, nil, fmt.Errorf("%s, device %s: %w", path, key, err)
	}
	if cut {
		script.Stop = 0
	}
	if until != 0 {
		if script.End = min(script.End, until); until <= script.Start {
			return "", nil, nil, fmt.Errorf("%s, device %s: Options.Until is %v, and the capture starts at %v: give a later time", path, key, until, script.Start)
		}
	}
	for _, at := range script.Gaps {
		notes = append(notes, fmt.Sprintf("%s: the capture of %s has a gap at %.3f s, through which the driver is held", path, key, at.Seconds()))
	}
	if found.Damage != "" {
		notes = append(notes, found.Damage)
	}
	return file.Header.Config, script, notes, nil
}

func (o Options) answer(op wire.Op, r *wire.Request) *playback.Reply {
	if o.Answer == nil {
		return nil
	}
	request := Request{Text: r.Describe(op), Address: r.Address, Sent: slices.Clone(r.Sent), Size: r.Size}
	if r.Frame != nil {
		request.Address = r.Frame.ID
	}
	return (*playback.Reply)(o.Answer(request))
}

// run is a world that has one device, and nothing but the captured commands to drive it.
type run struct {
	clock      *clock.Virtual
	script     *playback.Script
	player     *playback.Player
	supervisor *drivers.Supervisor
	world      *engine.World
	period     time.Duration
	commands   map[engine.Entity]joint.Command
}

// commander writes the joints' present commands on every tick, as control/joints does.
type commander struct {
	Command engine.Writes[joint.Command]
	present map[engine.Entity]joint.Command
}

func (commander) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s commander) Run(engine.Tick) error {
	for _, key := range slices.Sorted(maps.Keys(s.present)) {
		s.Command.Set(key, s.present[key])
	}
	return nil
}

func (r *run) build(recorded robot.RecordedDevice) (err error) {
	var systems []engine.System
	if r.supervisor, systems, r.period, err = recorded.Build(r.clock, r.player); err != nil {
		return err
	}
	if r.period <= 0 {
		return fmt.Errorf("the config in %s has a tick of %v: override it with one such as 10ms", recorded.Path, r.period)
	}
	options := engine.Options{Components: recorded.Extensions.Components}
	r.world, err = engine.New(options, append(systems, commander{present: r.commands})...)
	return err
}

func (r *run) play() *Result {
	result := &Result{values: map[engine.Entity][]any{}}
	var journal engine.Journal
	r.world.SwapJournal(&journal)
	defer r.world.Close()

	s := r.script
	r.clock.Sleep(s.Start)
	r.supervisor.Start()
	if s.Stop != 0 {
		r.clock.Go(func() {
			r.clock.Sleep(s.Stop - r.clock.Now())
			r.supervisor.Stop(0)
		})
	}
	for commands := s.Commands; ; {
		now := r.clock.Now()
		for ; len(commands) > 0 && commands[0].Time <= now; commands = commands[1:] {
			r.commands[engine.Entity(commands[0].Joint)] = commands[0].Command
		}
		r.world.Step(now)
		result.keep(&journal)
		if now >= s.End || r.player.Err() != nil {
			break
		}
		next := min((now/r.period+1)*r.period, s.End)
		if len(commands) > 0 {
			next = min(next, commands[0].Time)
		}
		r.clock.Sleep(next - now)
	}
	health, unasked := r.player.Finish()
	r.supervisor.Stop(0)
	result.Health, result.Captured, result.Unasked = r.changes(health), r.changes(s.Health), unasked
	return result
}

func (r *Result) keep(journal *engine.Journal) {
	for e := range journal.All() {
		if e.Kind == engine.Wrote && e.Value.IsValid() {
			r.values[e.Entity] = append(r.values[e.Entity], e.Value.Interface())
		}
	}
	journal.Reset()
}

// changes lists those before the end of the playback, after the state that every device starts in.
func (r *run) changes(all []playback.Health) []Health {
	changes := []Health{{Time: r.script.Start, State: device.Starting}}
	for _, h := range all {
		if h.Time < r.script.End {
			changes = append(changes, Health{h.Time, h.State, h.Error})
		}
	}
	return changes
}
