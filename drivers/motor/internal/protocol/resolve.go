package protocol

import (
	"cmp"
	"fmt"
	"slices"
)

// Resolve returns the config with every default filled in, among them each
// joint's Mode and each position joint's Min, Max and MaxSpeed, and reports
// what its protocol cannot do. Resolving twice changes nothing.
func (c Config) Resolve(own []Protocol, report func(key, problem string)) Config {
	return Resolve(WithReleased(own), c, report)
}

// Resolve is Config.Resolve among any drivers.
func Resolve(all []Driver, c Config, report func(key, problem string)) Config {
	d, err := Find(all, c.Protocol)
	if err != nil {
		report("protocol", err.Error())
		return c
	}
	spec := d.Spec()
	c = ResolvePlace(spec, c, report)
	c.Rate = cmp.Or(c.Rate, defaultRate)
	c.Watchdog = cmp.Or(c.Watchdog, DefaultWatchdog)
	c.StallTime = cmp.Or(c.StallTime, defaultStallTime)
	c.StallPower = cmp.Or(c.StallPower, 1)
	c.RunawayTime = cmp.Or(c.RunawayTime, defaultRunawayTime)
	checkSettings(spec, c, report)
	joints := make(map[string]Joint, len(c.Joints))
	taken := map[[2]int]string{}
	for _, key := range c.Keys() {
		at := func(field, problem string) { report("joints."+key+"."+field, problem) }
		j := ResolveJoint(spec, c.Joints[key], at)
		if other, ok := taken[[2]int{j.Address, j.ID}]; ok {
			at("id", fmt.Sprintf("%s has id %d too: give each joint its own", other, j.ID))
		}
		if IsWheel(j.Mode) && !spec.Watchdog && !c.AllowNoWatchdog {
			at("mode", spec.Name+" has no watchdog: a guardian stops this wheel if cognet dies, but it would keep turning if the cable were pulled or the computer crashed: to accept that, set allow_no_watchdog: true beside protocol")
		}
		taken[[2]int{j.Address, j.ID}], joints[key] = key, j
	}
	c.Joints = joints
	if spec.Check != nil {
		spec.Check(c, report)
	}
	if wire := CycleTime(spec, c); c.Baud > 0 && wire > c.Watchdog/2 {
		report("baud", fmt.Sprintf("a cycle of %d joints × %d bytes × 10 bits takes %v at %d baud, over half of the %v watchdog: raise the baud rate here and on the devices, or lengthen watchdog",
			len(joints), spec.CycleBytes, wire.Round(1e6), c.Baud, c.Watchdog))
	}
	return c
}

// ResolveJoint fills in one joint's defaults, and reports what its controller cannot do.
func ResolveJoint(spec Spec, j Joint, report func(key, problem string)) Joint {
	j.Mode = cmp.Or(j.Mode, spec.Modes[0])
	if spec.JointDefaults != nil {
		j = spec.JointDefaults(j)
	}
	j.CountsPerTurn = cmp.Or(j.CountsPerTurn, spec.CountsPerTurn)
	j.Address = cmp.Or(j.Address, spec.Addresses[0])
	j.MaxTorque = cmp.Or(j.MaxTorque, 1)
	if !slices.Contains(spec.Modes, j.Mode) {
		report("mode", fmt.Sprintf("%s has no %s mode: use one of %s", spec.Name, j.Mode, list(spec.Modes)))
		return j
	}
	if j.ID < spec.IDs[0] || j.ID > spec.IDs[1] {
		report("id", fmt.Sprintf("%s has no id %d: use %d to %d", spec.Name, j.ID, spec.IDs[0], spec.IDs[1]))
	}
	if spec.Addresses[1] == 0 && j.Address != 0 {
		report("address", spec.Name+" has no addresses: remove this key and use id alone")
	} else if j.Address < spec.Addresses[0] || j.Address > spec.Addresses[1] {
		report("address", fmt.Sprintf("%s has no address %#x: use %#x to %#x", spec.Name, j.Address, spec.Addresses[0], spec.Addresses[1]))
	}
	if j.CountsPerTurn == 0 && j.Mode != Duty {
		report("counts_per_turn", "the encoder's counts in one turn of the joint are not given: set them, or use mode: duty for a motor without an encoder")
	}
	if j.MaxTorque < 1 && !spec.LimitsTorque && j.Mode != Duty {
		report("max_torque", spec.Name+" cannot limit torque in this mode: remove this key and set a current limit on the controller")
	}
	if j.Mode == Duty {
		j.FullSpeed = cmp.Or(j.FullSpeed, j.MaxSpeed)
		if j.FullSpeed == 0 {
			report("full_speed", "a duty wheel needs its speed at full power: set full_speed in rad/s (100 rpm is 10.5)")
		}
	} else if j.FullSpeed != 0 {
		report("full_speed", "only a duty wheel has a full speed: use max_speed for a limit")
	}
	if j.DeadBand != 0 && j.Mode != Duty {
		report("dead_band", fmt.Sprintf("only a duty wheel needs its dead band made up for, and this joint is in %s mode: remove this key", j.Mode))
	}
	if j.Mode == Position {
		return j.resolveTravel(spec, report)
	}
	if j.MaxAccel != 0 && IsWheel(j.Mode) {
		report("max_accel", "a wheel speeds up with the whole base: remove this key and set drive.max_accel, in m/s²")
	}
	for i, given := range []bool{j.Min != nil, j.Max != nil, j.Follows != ""} {
		// A leader arm is often a copy of its follower's section, limits included.
		if given && (j.Mode != Passive || i == 2) {
			report([]string{"min", "max", "follows"}[i], fmt.Sprintf("a %s joint is never given a position: remove this key or set mode: position", j.Mode))
		}
	}
	return j
}

func (j Joint) resolveTravel(spec Spec, report func(key, problem string)) Joint {
	j.MaxSpeed = cmp.Or(j.MaxSpeed, 1)
	if spec.Travel == [2]int{} || !(j.CountsPerTurn > 0) {
		return j
	}
	a, b := Angle(j, float64(spec.Travel[0])), Angle(j, float64(spec.Travel[1]))
	low, high := min(a, b), max(a, b)
	j.Min, j.Max = cmp.Or(j.Min, &low), cmp.Or(j.Max, &high)
	for i, limit := range []float64{*j.Min, *j.Max} {
		if limit < low-0.01 || limit > high+0.01 {
			report([]string{"min", "max"}[i], fmt.Sprintf("%g is beyond the servo's travel, %.2f to %.2f rad with this offset: narrow it, or refit the horn", limit, low, high))
		}
	}
	return j
}
