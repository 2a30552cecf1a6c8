// Package motorguard tells a guardian how to stop a motor controller. A program
// that imports it can be its own guardian for the built-in protocols.
package motorguard

import (
	"encoding/json"
	"log/slog"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

// A guardian takes over before main wherever it can, because a user's main may
// do things that cannot be done twice, or be a test's.
func init() { Serve(guardian.BeforeMain, catalog.Stock()) }

// Serve is guardian.Serve on this machine's buses. The settings are the
// controllers' configs, by key.
func Serve(entry guardian.Entry, parts catalog.Catalog) {
	guardian.Serve(entry, func(settings []byte) (func(string) error, error) {
		var motors map[string]motor.Config
		err := json.Unmarshal(settings, &motors)
		env := drivers.Env{Clock: clock.NewReal(), Buses: buses.New(), Log: slog.New(slog.DiscardHandler)}
		return Stop(env, motors, parts), err
	})
}

// Stop returns the function that stops one of the controllers, by its key.
func Stop(env drivers.Env, motors map[string]motor.Config, parts catalog.Catalog) func(key string) error {
	return func(key string) error { return parts.MotorDrivers().Stop(env, key, motors[key]) }
}
