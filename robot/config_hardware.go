package robot

import (
	"fmt"
	"path"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// checkHardware makes sure that no two devices are given the same hardware.
func (c *Config) checkHardware(report func(key, problem string)) {
	distinct(report, "motors", "port", c.Motors, "list all the joints on one port in one entry", func(m motor.Config) string {
		if m.Port == "" {
			return ""
		}
		return path.Clean(m.Port)
	})
	distinct(report, "cameras", "source", c.Cameras, "only one can open it, so remove one or give it another source",
		func(c camera.Config) string { return devname.Video(c.Source) })
	distinct(report, "buttons", "pin", c.Buttons, "give each button its own pin, or keep one entry for buttons that are wired in series",
		func(b gpio.Config) string { return devname.Pin(b.Pin) })
}

// distinct reports each entry of a section whose hardware, unless empty, an earlier one has.
func distinct[C any](report func(key, problem string), section, field string, entries map[string]C, fix string, hardware func(C) string) {
	users := map[string]string{}
	for _, key := range sortedKeys(entries) {
		name := hardware(entries[key])
		if other, taken := users[name]; taken && name != "" {
			report(section+"."+key+"."+field, fmt.Sprintf("%s.%s uses %s too: %s", section, other, name, fix))
		}
		users[name] = key
	}
}
