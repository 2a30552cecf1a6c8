package robot

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/power"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// telemetryFacts describes the robot to the ROS 2 bridge.
func (r *Robot) telemetryFacts() telemetry.Robot {
	c := r.config
	facts := telemetry.Robot{
		Name: c.Name, Simulated: r.options.Sim, Wheeled: c.Drive != nil,
		Lidars: r.sensorsOf(scanType), Receivers: r.sensorsOf(reflect.TypeFor[gnss.Fix]()), RangeSensors: r.sensorsOf(reflect.TypeFor[ranging.Distance]()),
		IMUs: sortedKeys(c.IMUs), HasBattery: r.nameInWorld(reflect.TypeFor[power.Battery]()) != "", Chemistry: c.Battery.Chemistry,
	}
	if at := slices.Index(facts.IMUs, c.Attitude.IMU); at > 0 {
		facts.IMUs = slices.Insert(slices.Delete(facts.IMUs, at, at+1), 0, c.Attitude.IMU)
	}
	for _, key := range sortedKeys(c.Cameras) {
		facts.Cameras = append(facts.Cameras, telemetry.Camera{Key: key, Mount: c.Cameras[key].Mount, Lens: r.lensOf(key)})
	}
	joints := c.joints()
	facts.Joints = slices.DeleteFunc(sortedKeys(joints), func(key string) bool { return joints[key].CountsPerTurn == 0 })
	for _, key := range c.meters() {
		if c.Battery.Controller == "" || c.Battery.Controller == key {
			facts.Meter = key
			break
		}
	}
	for _, name := range r.driveSources {
		if writer, _ := r.writerOf(name); writer == engine.Input {
			facts.Sources = append(facts.Sources, name)
		}
	}
	return facts
}

// sensorsOf lists the sensors that measure a stock reading, in the order of their keys.
func (r *Robot) sensorsOf(measured reflect.Type) (sensors []telemetry.Sensor) {
	for _, s := range r.describeSensors() {
		if s.Stock == usualName(measured) {
			sensors = append(sensors, telemetry.Sensor{Key: s.Key, Mount: s.Mount})
		}
	}
	return sensors
}
