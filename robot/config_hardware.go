package robot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// reservedKeys are entities and topic levels that cognet itself uses.
var reservedKeys = []string{"self", "world", "status", "errors", "info", "mqtt", "recorder"}

// Inventory returns every device that the config lists. It is for cognet's own use.
func (c *Config) Inventory() inventory.Inventory { return c.devices }

// checkDevices gives each part its name in the catalog, fills in the motors'
// defaults, takes the inventory and checks it.
func (c *Config) checkDevices(report func(key, problem string)) {
	var troubled []string // the keys of the problems so far
	note := func(key, problem string) {
		troubled = append(troubled, key+".")
		report(key, problem)
	}
	c.parts = c.extensions.Catalog()
	for key, config := range c.IMUs {
		config.Chip = c.parts.Name(catalog.IMUs, config.Chip)
		c.IMUs[key] = config
	}
	imu.CheckAll(c.IMUs, under("imus", note), c.parts.Chips()...)
	for _, key := range sortedKeys(c.Motors) {
		m := c.withWheelSpeeds(c.Motors[key])
		m.Protocol = c.parts.Name(catalog.Motors, m.Protocol)
		c.Motors[key] = c.parts.MotorDrivers().Resolve(m, under("motors."+key, report))
	}
	c.checkBoardIMUs(report)
	c.devices = inventory.Take(inventory.Sections{IMUs: c.IMUs, Motors: c.Motors, Cameras: c.Cameras, Buttons: c.Buttons, Sensors: c.Sensors, Vital: c.Vital}, c.parts)
	c.giveWayToOwnSystems()
	c.checkVitalKinds(report)
	c.checkKeys(report)
	c.devices.Check(func(key, problem string) {
		// The IMUs' own check knows better what to do about two of them.
		device := strings.Join(strings.SplitN(key, ".", 3)[:2], ".") + "."
		if !slices.ContainsFunc(troubled, func(other string) bool { return strings.HasPrefix(other, device) }) {
			report(key, problem)
		}
	})
	for _, key := range c.Vital {
		if keys := c.devices.Keys(); !slices.Contains(keys, key) {
			report("vital", fmt.Sprintf("the config has no device called %q: name one of %s%s", key, strings.Join(keys, ", "), suggest.Hint(key, keys)))
		}
	}
}

// checkBoardIMUs makes sure that each IMU with a "from" has a motor board's IMU to itself.
func (c *Config) checkBoardIMUs(report func(key, problem string)) {
	readers := map[string]string{}
	for _, key := range sortedKeys(c.IMUs) {
		from, at := c.IMUs[key].From, "imus."+key+".from"
		board, listed := c.Motors[from]
		switch spec := c.parts.MotorSpec(board.Protocol); {
		case from == "":
		case !listed:
			report(at, fmt.Sprintf("there is no controller %q under motors: name the board that has the IMU%s", from, suggest.Hint(from, sortedKeys(c.Motors))))
		case spec.Name != "" && !spec.HasIMU:
			report(at, fmt.Sprintf("motors.%s has no IMU that %s reads: for an IMU on I2C, give chip and bus in place of from", from, spec.Name))
		case readers[from] != "":
			report(at, fmt.Sprintf("imus.%s is the IMU of motors.%s already: remove one", readers[from], from))
		}
		readers[from] = key
	}
}

// checkKeys makes sure that every device and joint is an entity of its own.
func (c *Config) checkKeys(report func(key, problem string)) {
	places := map[string]string{}
	take := func(place, key string) {
		if problem := nameProblem(key); problem != "" {
			report(place, problem)
		} else if slices.Contains(reservedKeys, key) {
			report(place, fmt.Sprintf("%q is a name that cognet uses itself: choose another", key))
		} else if other, taken := places[key]; taken {
			report(place, fmt.Sprintf("%s has the same key, and each is an entity: rename one", other))
		}
		places[key] = place
	}
	for _, d := range c.devices {
		take(d.Path(), d.Key)
	}
	for _, d := range c.devices {
		for _, joint := range d.Joints {
			take(d.Path()+".joints."+joint, joint)
		}
	}
	for _, name := range c.Tags.Names() {
		take("tags.named."+name, name)
	}
}

// listVitalSensors names under "vital" the sensors that say "vital: true". A
// program that replays a recording may lack their kinds, and then could not tell
// that key from a setting of the kind's own.
func (c *Config) listVitalSensors(root *yamlfile.Node) {
	keys := slices.Clone(c.Vital)
	for _, key := range c.devices.In(catalog.Sensors).Vital().Keys() {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) == len(c.Vital) {
		return
	}
	list := &yamlfile.Node{Kind: yamlfile.List}
	for _, key := range keys {
		list.Items = append(list.Items, &yamlfile.Node{Kind: yamlfile.Scalar, Text: key, Quoted: true})
	}
	root.Put("vital", list)
}
