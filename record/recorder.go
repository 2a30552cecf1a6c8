package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// Options is what a recorder needs besides its Config.
type Options struct {
	Robot     string // its name, which starts the name of each file
	Version   string // of the build
	Simulated bool
	// Settings is the robot's resolved config, as YAML without secrets.
	Settings string
	// Clock is the one that the world's ticks are timed by; nil means the
	// machine's. On a virtual clock recording takes no time, so nothing is
	// dropped however fast the ticks come, and files are not synced. It is for cognet's own use.
	Clock clock.Clock
	// Health hears of each new problem, and of nil once recording works. It is
	// called off the tick, and may be nil.
	Health func(problem error)
	// Disk, if set, wraps each file, so that a test can make the disk slow or full. What it
	// returns is synced in the file's place if it has a Sync method, on a virtual clock too.
	Disk func(file io.Writer) io.Writer
	// Capture, if set, is the bus traffic to be recorded too. It is for cognet's own use.
	Capture *wire.Capture
	// Sensors describes the robot's sensors. It is for cognet's own use.
	Sensors []recording.Sensor
	// Later is as in the recording's header. It is for cognet's own use.
	Later []string
	// Project says where the robot's workers are. It is for cognet's own use.
	Project *recording.Project
}

// Recorder records one world. The tick only swaps journals; one task encodes
// them and another waits for the disk, so that neither can delay it.
type Recorder struct {
	world *engine.World
	clock clock.Clock

	// current belongs to the goroutine that steps the world. It is nil while ticks are dropped.
	current *batch

	*handoff
	health  health
	encoder *encoder
	disk    *disk
}

// Start begins to record a world, between ticks. It fails only for settings
// that cannot work: trouble with the disk goes to Options.Health.
func Start(world *engine.World, config Config, options Options) (*Recorder, error) {
	header, err := describe(world, config, options)
	if err != nil {
		return nil, err
	}
	c := options.Clock
	if c == nil {
		c = clock.NewReal()
	}
	r := &Recorder{
		world: world, clock: c, handoff: newHandoff(c), health: health{report: options.Health},
	}
	r.disk = newDisk(c, folder{Config: config, robot: options.Robot, simulated: options.Simulated, free: freeSpace}, options.Disk, r.progress)
	r.encoder = &encoder{
		handoff: r.handoff, clock: c, disk: r.disk, health: &r.health,
		config: config, header: header, last: world.Now().Tick, capture: options.Capture,
	}
	r.snapshot.Store(snapshotWanted)
	r.open(&batch{}, world.Now().Time)
	if options.Capture != nil {
		r.waitingBytes.Add(wire.Memory)
		r.handOver(world.Now().Time) // this opens the file, even if the first tick hangs
	}
	c.Go(r.encoder.run)
	c.Go(r.disk.run)
	return r, nil
}

func describe(world *engine.World, config Config, options Options) (recording.Header, error) {
	header := recording.Header{
		Robot: options.Robot, Version: options.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Simulated: options.Simulated, Config: options.Settings, Outside: map[string]string{}, Sensors: options.Sensors, Later: options.Later,
	}
	header.Capture, header.Project = describeCapture(options.Capture), options.Project
	var problems []error
	config.Check(func(key, problem string) { problems = append(problems, fmt.Errorf("record.%s: %s", key, problem)) })
	if config.Dir == "" {
		problems = append(problems, errors.New("record.dir is empty: name a folder for the recordings"))
	}
	for _, name := range config.Full {
		table, err := world.Table(name)
		if err != nil {
			problems = append(problems, fmt.Errorf("record.full: %w", err))
			continue
		}
		header.Full = append(header.Full, table.Component().Name)
	}
	header.Video, header.EveryWrite = recording.NewVideo(config.Video), config.EveryWrite
	for _, system := range world.Systems() {
		header.Started = append(header.Started, system.Name)
	}
	systems := slices.Sorted(slices.Values(header.Started))
	for _, c := range world.Components() {
		if _, isSystem := slices.BinarySearch(systems, c.WrittenBy); !isSystem && c.WrittenBy != "" {
			header.Outside[c.Name] = c.WrittenBy
		}
		if recording.AlwaysFull(c.Type) && !slices.Contains(header.Full, c.Name) {
			header.Full = append(header.Full, c.Name)
		}
	}
	return header, errors.Join(problems...)
}

// Flush waits until all that has happened is in the file, or cannot be put
// there, or the timeout passes. The goroutine that steps the world calls it, so
// it is for tests and for the end of a run.
func (r *Recorder) Flush(timeout time.Duration) error {
	deadline, now := r.clock.Now()+timeout, r.world.Now()
	r.reached.Store(now.Tick) // so that if the time runs out, the file says what it lacks
	if r.current == nil && r.await(deadline, r.encoderIsIdle) {
		r.resume(now.Time)
	}
	handedOver := r.current == nil
	if !handedOver && r.await(deadline, func() bool { return len(r.free) > 0 }) {
		r.current.flush, handedOver = true, true
		r.handOver(now.Time)
	}
	if !handedOver || !r.await(deadline, func() bool { return r.encoderIsIdle() && r.disk.idle() }) {
		return fmt.Errorf("the end of the recording did not reach the disk within %v", timeout)
	}
	return nil
}

// Close finishes the file with what has been handed over, and returns the
// last problem that cost part of the recording. It does not touch the world, so
// it works even if a tick hangs; call Flush first otherwise. What is not
// encoded after half of the timeout is marked as a gap.
func (r *Recorder) Close(timeout time.Duration) error {
	stopAt := r.clock.Now() + timeout/2
	r.stopAt.Store(&stopAt)
	r.wake.Notify()
	if !r.await(r.clock.Now()+timeout, r.disk.finished.Load) {
		return fmt.Errorf("the recording was not finished within %v: the disk is too slow", timeout)
	}
	return cmp.Or(r.encoder.unfinished(), r.encoder.loss)
}

func (r *Recorder) await(deadline time.Duration, done func() bool) bool {
	for !done() {
		left := deadline - r.clock.Now()
		if left <= 0 {
			return false
		}
		r.progress.Wait(left)
	}
	return true
}

// Files returns the paths of this run's files, oldest first, without those
// that have been deleted since. Any goroutine may call it.
func (r *Recorder) Files() []string { return r.disk.files() }
