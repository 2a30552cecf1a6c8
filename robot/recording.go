package robot

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/version"
	"github.com/cognet-robot/cognet/internal/recorder/tap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/record"
	"github.com/cognet-robot/cognet/types/device"
)

// A shutdown waits this long for the recorder to catch up, and then for it to finish its file.
const (
	flushTimeout = 2 * time.Second
	closeTimeout = 5 * time.Second
)

// recordingPart is the flight recorder. Its health is that of the entity "recorder".
type recordingPart struct {
	basePart
	robot    *Robot
	recorder *record.Recorder // nil unless recording
	capture  *wire.Capture    // nil unless capturing
}

// tapDevices comes before the devices are made. A camera is on no bus of ours.
func (p *recordingPart) tapDevices(r *Robot) {
	onBuses := r.config.devices.Where(func(d inventory.Device) bool { return d.Section != catalog.Cameras })
	p.capture = wire.NewCapture(r.clock.Now, onBuses.Keys()...)
	for _, queue := range p.capture.Queues {
		r.supervisor.SetTap(queue.Device, tap.New(queue))
	}
}

func (p *recordingPart) bind(r *Robot) {
	p.robot = r
	for i, name := range r.config.Record.Full {
		if _, err := r.world.Table(name); err != nil {
			r.report(fmt.Sprintf("record.full[%d]", i), err.Error())
		}
	}
}

func (p *recordingPart) start(r *Robot) (err error) {
	config := r.config.Record
	if !config.Enabled {
		if p.capture == nil {
			return nil
		}
		r.log.Warn("record.enabled is false, but a capture is part of the recording, so this run is recorded")
	}
	config.Dir = r.recordingsDir()
	unit := r.supervisor.Add("recorder", nil)
	p.recorder, err = record.Start(r.world, config, record.Options{
		Robot: r.config.Name, Version: version.String(), Simulated: r.options.Sim,
		Settings: string(r.config.publicYAML()), Clock: r.clock, Disk: r.options.Disk, Capture: p.capture,
		Sensors: r.describeSensors(), Later: r.laterNames, Project: r.project(),
		Health: func(problem error) {
			if problem == nil {
				unit.Report(device.OK, nil)
			} else { // never lost, for the robot works without it
				unit.Report(device.Degraded, problem)
			}
		},
	})
	r.endpoints = append(r.endpoints, Endpoint{"recordings", config.Dir})
	return err
}

func (p *recordingPart) afterTick() {
	if p.recorder != nil {
		p.recorder.Collect(p.robot.clock.Now())
	}
}

func (p *recordingPart) stop(hung bool) {
	if p.recorder == nil {
		return
	}
	if !hung {
		_ = p.recorder.Flush(flushTimeout) // Close tells of a disk that is still behind
	}
	if err := p.recorder.Close(closeTimeout); err != nil {
		p.robot.log.Warn("the recording is not whole", "error", err)
	}
}

// Recordings returns the files of this run that still exist, oldest first. The
// last is complete once Stop has returned.
func (r *Robot) Recordings() []string {
	if p := partOf[*recordingPart](r); p.recorder != nil {
		return p.recorder.Files()
	}
	return nil
}
