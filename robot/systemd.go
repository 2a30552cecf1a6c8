package robot

import (
	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/service/systemd"
	"github.com/cognet-robot/cognet/types/device"
)

// systemdPart tells systemd how the robot is doing.
type systemdPart struct {
	basePart
	notifier systemd.Notifier
}

func (p *systemdPart) declare(a *assembly) { a.onFailure(p.notifier.Failed) }

func (p *systemdPart) start(r *Robot) error {
	if r.lockstep {
		return nil
	}
	c := r.config
	keys := c.devices.Keys()
	if c.MQTT.Broker != bridge.Off {
		keys = append(keys, "mqtt")
	}
	working := func(key string) bool {
		health, _ := engine.Get[device.Health](r.world, engine.Entity(key))
		return health.State == device.OK || health.State == device.Degraded
	}
	p.notifier.Start(systemd.Robot{Devices: keys, Working: working, Hung: r.loop.watch.Hung, Log: r.log})
	return nil
}

func (p *systemdPart) afterTick() { p.notifier.Ticked() }

func (p *systemdPart) stop(bool) { p.notifier.Close() }
