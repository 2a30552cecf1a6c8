package protocol

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// defaultBus is the bus of each kind that a Raspberry Pi's header offers first.
var defaultBus = map[drivers.BusKind]string{drivers.OnI2C: "1", drivers.OnCAN: "can0", drivers.OnPWM: "0"}

// ResolvePlace fills in and checks the keys that say where a controller is
// wired, which are all that Connect needs.
func ResolvePlace(spec Spec, c Config, report func(key, problem string)) Config {
	c.ReplyTimeout = cmp.Or(c.ReplyTimeout, defaultReplyTimeout)
	if OnSerial(spec) {
		c.Baud = cmp.Or(c.Baud, spec.Bauds[0])
		if c.Port == "" {
			report("port", "no port is given: set it to a path such as /dev/ttyACM0; cognet scan lists them")
		}
	} else if c.Port != "" {
		report("port", fmt.Sprintf("%s is not on a serial port: remove this key", spec.Name))
	}
	if usual, has := defaultBus[spec.Bus]; has {
		c.Bus = cmp.Or(c.Bus, usual)
	} else if c.Bus != "" {
		report("bus", spec.Name+" is on no I2C, CAN or PWM bus: remove this key")
	}
	if spec.Bus == drivers.OnI2C {
		c.Address = cmp.Or(c.Address, spec.BusAddress)
		if c.Address < 0x03 || c.Address > 0x77 {
			report("address", fmt.Sprintf("%#x is not an I2C address: use the chip's, from 0x03 to 0x77; cognet scan lists them", c.Address))
		}
	} else if c.Address != 0 {
		report("address", spec.Name+" is not on I2C: remove this key; the address of a controller that shares a port goes with each of its joints")
	}
	return c
}

// WithUsableTimeout returns the config with a reply timeout that is in range, whatever was asked for.
func WithUsableTimeout(c Config) Config {
	c.ReplyTimeout = max(minReplyTimeout, min(c.ReplyTimeout, MaxReplyTimeout))
	return c
}

// DecodeSettings fills a driver's own struct from the keys under "settings", by
// the rules of the rest of the config: yaml tags, SetDefaults and Check.
func (c Config) DecodeSettings(into any) error {
	return yamlfile.Decode(c.Settings.Clone(), into).Err()
}

// DecodeSettings is Config.DecodeSettings for a Protocol, which is given only a Setup.
func DecodeSettings(s Setup, into any) error {
	return Config{Settings: s.settings}.DecodeSettings(into)
}

func checkSettings(spec Spec, c Config, report func(key, problem string)) {
	if spec.Settings == nil {
		if c.Settings != nil && c.Settings.Kind != yamlfile.Null {
			report("settings", spec.Name+" has no settings of its own: remove this key")
		}
		return
	}
	_ = yamlfile.Decode(c.Settings, spec.Settings()) // this marks the secrets, to keep them out of recordings
	// The problems of a copy have keys that start at the settings.
	for _, p := range yamlfile.Decode(c.Settings.Clone(), spec.Settings()) {
		report(strings.TrimSuffix("settings."+p.Key, "."), p.Message)
	}
}
