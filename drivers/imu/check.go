package imu

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// CheckAll reports what Config.Check cannot see: an unknown chip, a rate that
// the chip or the bus cannot carry, and two IMUs at one address. Keys begin
// with the IMU's own, as in "imu.rate". It returns the load on each bus, in
// which `chip: auto` counts as an MPU-6050 until it is opened.
func CheckAll(configs map[string]Config, report func(key, problem string), own ...Chip) []BusLoad {
	buses := planBuses(configs, chipTable(own), report)
	var loads []BusLoad
	for _, name := range slices.Sorted(maps.Keys(buses)) {
		loads = append(loads, buses[name].load(buses[name].claims))
	}
	return loads
}

// Claims returns the addresses that one IMU takes and its load on the bus, with
// the arithmetic behind that. It has none if its config is refused or it is on a motor board, and address
// zero if it probes. It is for cognet's own use.
func Claims(key string, config Config, own ...Chip) (claims []drivers.Claim, arithmetic string) {
	config = config.filled()
	named := chipNamed(config.Chip, chipTable(own))
	if config.From != "" || !config.valid() || named == nil && config.Chip != auto {
		return nil, ""
	}
	c := config.claim(key, named)
	clocks, arithmetic := c.clocks()
	claims = []drivers.Claim{{Bus: drivers.OnI2C, Name: config.Bus, Address: c.address, Baud: config.BusSpeed, Load: clocks / float64(config.BusSpeed), Key: "address"}}
	if c.plan.SecondAddress != 0 {
		claims = append(claims, drivers.Claim{Bus: drivers.OnI2C, Name: config.Bus, Address: c.plan.SecondAddress, Key: "magnetometer"})
	}
	return claims, arithmetic
}

// checked makes every check, and returns the buses or all the problems.
func checked(configs map[string]Config, chips []Chip) (map[string]*sharedBus, error) {
	var problems []error
	report := func(key, problem string) { problems = append(problems, fmt.Errorf("imus.%s: %s", key, problem)) }
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		config := configs[key]
		config.Check(func(field, problem string) { report(key+"."+field, problem) })
	}
	buses := planBuses(configs, chips, report)
	return buses, errors.Join(problems...)
}

func planBuses(configs map[string]Config, chips []Chip, report func(key, problem string)) map[string]*sharedBus {
	buses := map[string]*sharedBus{}
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		config := configs[key].filled()
		if config.From != "" {
			continue
		}
		named := chipNamed(config.Chip, chips)
		if named == nil && config.Chip != auto {
			report(key+".chip", unknownChip(config.Chip, chips))
			continue
		}
		if !config.valid() {
			continue
		}
		name := devname.Bus(config.Bus)
		if buses[name] == nil {
			buses[name] = &sharedBus{name: name, speed: config.BusSpeed}
		}
		bus := buses[name]
		if bus.speed != config.BusSpeed {
			report(key+".bus_speed", fmt.Sprintf("it is %d here and %d for another IMU on %s: give both the same", config.BusSpeed, bus.speed, name))
			continue
		}
		c := config.claim(key, named)
		if plan := c.plan; named != nil && (plan.Rate < config.settings().leastRate() && config.Rate != 0) {
			report(key+".rate", fmt.Sprintf("%s samples at %.4g Hz at most: set rate: %.4g", config.Chip, plan.Rate, plan.Rate))
		} else if field, err := bus.admit(c); err != nil {
			report(key+"."+field, err.Error())
		}
	}
	return buses
}

func (c Config) valid() bool {
	valid := true
	c.Check(func(string, string) { valid = false })
	return valid
}

// claim is what an IMU is expected to take before it is opened. With no chip
// named, it counts as the first that is probed for.
func (c Config) claim(key string, named Chip) busShare {
	return busShare{key, c.address(named), cmp.Or(named, released[0]).Plan(c.settings()), c.Poll}
}

func unknownChip(name string, chips []Chip) string {
	names := []string{auto}
	for _, chip := range chips {
		names = append(names, chip.Name())
	}
	return fmt.Sprintf("there is no chip %q among %s%s", name, strings.Join(names, ", "), suggest.Hint(name, names))
}
