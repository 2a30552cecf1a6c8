package topics

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
)

// currentLasts is how long a power monitor's reading goes with the battery's.
const currentLasts = time.Second

// technologies lacks lead-acid, for which Humble has no value.
var technologies = map[string]uint8{
	"nimh": msg.TechnologyNiMH, "li-ion": msg.TechnologyLion, "lipo": msg.TechnologyLiPo, "lifepo4": msg.TechnologyLiFe,
}

func (m *Mapper) battery(f telemetry.Frame, date Dater) []Message {
	if meter, ok := f.Meters[m.robot.Meter]; ok {
		m.current = telemetry.Sample[float64]{Written: meter.Written, Value: meter.Value.Current}
	}
	sample, ok := f.Batteries[string(engine.Self)]
	if !ok || !m.isNew(batteryTopic, sample.Written, date) {
		return nil
	}
	unknown := float32(math.NaN())
	state := msg.BatteryState{
		Header:  msg.NewHeader(date(sample.Written), ""),
		Voltage: unknown, Temperature: unknown, Current: unknown, Charge: unknown, Capacity: unknown, DesignCapacity: unknown, Percentage: unknown,
		Technology: technologies[m.robot.Chemistry], Present: true,
	}
	if battery := sample.Value; battery.Voltage > 0 {
		state.Voltage = float32(battery.Voltage)
		if battery.Warning == "" { // with one, the charge is a guess
			state.Percentage = float32(battery.Fraction)
		}
	}
	if m.current.Written > 0 && sample.Written-m.current.Written < currentLasts {
		state.Current = float32(-m.current.Value) // ROS's is negative out of the battery
	}
	return []Message{{batteryTopic, state}}
}
