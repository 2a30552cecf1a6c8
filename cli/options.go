package cli

import (
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/systems/base"
)

// Option adds something of your own to the stock robot.
type Option struct{ apply func(*app) }

// Systems adds systems. The config's "systems" section fills in their exported
// settings, over the values given here.
func Systems(systems ...engine.System) Option {
	return Option{func(a *app) { a.extensions.Systems = append(a.extensions.Systems, systems...) }}
}

// Services adds values for the Uses fields of async systems.
func Services(services ...any) Option {
	return Option{func(a *app) { a.extensions.Services = append(a.extensions.Services, services...) }}
}

// Exports marks components as leaving the robot by default. Give it a value of
// each, or a package's Exports list.
func Exports(values ...any) Option { return Components(engine.Exported(values...)...) }

// Components adds components that no system declares, or gives them other names.
func Components(components ...engine.Component) Option {
	return Option{func(a *app) { a.extensions.Components = append(a.extensions.Components, components...) }}
}

// Chips adds inertial chips, for "chip:" under "imus".
func Chips(chips ...imu.Chip) Option {
	return Option{func(a *app) { a.extensions.Chips = append(a.extensions.Chips, chips...) }}
}

// Protocols adds motor protocols, for "protocol:" under "motors".
func Protocols(protocols ...motor.Protocol) Option {
	return Option{func(a *app) { a.extensions.Protocols = append(a.extensions.Protocols, protocols...) }}
}

// Bases adds kinds of wheeled base, for "kind:" under "drive".
func Bases(kinds ...base.Kind) Option {
	return Option{func(a *app) { a.extensions.Bases = append(a.extensions.Bases, kinds...) }}
}

// MotorDrivers adds motor controllers on any bus, for "protocol:" under "motors".
func MotorDrivers(drivers ...motor.Driver) Option {
	return Option{func(a *app) { a.extensions.MotorDrivers = append(a.extensions.MotorDrivers, drivers...) }}
}

// Sensors adds kinds of sensor, for "kind:" under "sensors".
func Sensors(kinds ...drivers.Kind) Option {
	return Option{func(a *app) { a.extensions.Sensors = append(a.extensions.Sensors, kinds...) }}
}

// Emulators adds the emulators of your own hardware, for --sim and scenarios.
func Emulators(own emulate.Own) Option {
	return Option{func(a *app) {
		a.emulators.Motors = append(a.emulators.Motors, own.Motors...)
		a.emulators.Chips = append(a.emulators.Chips, own.Chips...)
		a.emulators.Sensors = append(a.emulators.Sensors, own.Sensors...)
		a.emulators.Bases = append(a.emulators.Bases, own.Bases...)
	}}
}
