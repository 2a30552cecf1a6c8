package robot

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/record"
)

const configVersion = 1

// Config is a robot's YAML file, checked, with its defaults filled in. Get one
// from Load or Parse, and do not change it: many robots may be made from it.
type Config struct {
	Version  int           `yaml:"version" doc:"The version of this file's format, which is 1."`
	Name     string        `yaml:"name" doc:"The robot's name in topics and routes; the host name by default."`
	Tick     time.Duration `yaml:"tick" doc:"The time from one tick to the next, 100us to 1s."`
	StateDir string        `yaml:"state_dir" doc:"The folder for recordings, the token, calibration and saved state, relative to the working directory."`
	Realtime Realtime      `yaml:"realtime" doc:"Real-time scheduling of the tick."`

	IMUs    map[string]imu.Config     `yaml:"imus" doc:"Inertial sensors, on I2C or on a motor board; each key is an entity."`
	Motors  map[string]motor.Config   `yaml:"motors" doc:"Motor controllers, one entry for each serial port, or for each controller on another bus; each key is an entity."`
	Cameras map[string]camera.Config  `yaml:"cameras" doc:"Cameras; each key is an entity."`
	Buttons map[string]gpio.Config    `yaml:"buttons" doc:"Stop buttons on GPIO pins; each key is an entity."`
	Sensors map[string]*yamlfile.Node `yaml:"sensors" doc:"Other sensors, built in or your own, each with a kind, that kind's settings and perhaps vital: true; each key is an entity."` // It is for cognet's own use.

	Stock `yaml:",inline"`

	Inputs    []string                             `yaml:"inputs" doc:"The components that people and other machines may set, beside safety/stop and safety/auto."`
	World     map[string]map[string]*yamlfile.Node `yaml:"world" doc:"Starting values, by entity and then by component."` // It is for cognet's own use.
	Systems   map[string]*yamlfile.Node            `yaml:"systems" doc:"Settings of your own systems, by name."`          // It is for cognet's own use.
	Beats     map[string]time.Duration             `yaml:"beats" doc:"Names for periods, for systems to run on."`
	Behaviors *yamlfile.Node                       `yaml:"behaviors" doc:"Rules written in YAML, inline or in files; a path or a list of them is short for files."` // It is for cognet's own use.

	Languages `yaml:",inline"`

	MQTT   bridge.Config  `yaml:"mqtt" doc:"The MQTT bridge."`
	API    API            `yaml:"api" doc:"The HTTP API and the dashboard."`
	Record record.Config  `yaml:"record" doc:"The flight recorder."`
	Sim    *yamlfile.Node `yaml:"sim" doc:"What the simulator adds; a real robot ignores it."` // It is for cognet's own use.

	Vital []string `yaml:"vital" doc:"The devices without which the robot may not move, beside its motor controllers and stop buttons."`

	file       string
	layers     []string       // that file, and those that it extends
	root       *yamlfile.Node // after extends, overrides and the environment
	extensions Extensions
	parts      catalog.Catalog
	devices    inventory.Inventory
	faulty     bool // problems were found in it, and have been reported
	// recordedOwn is, in a replay, the recording's names of systems and components, but for the later stock ones.
	recordedOwn []string
	earlierArm  bool // in a replay, as in control.Settings
	// predatesRoutes is set in the replay of a recording that was made without their follower.
	predatesRoutes bool
}

// SetDefaults fills in what a file may leave out.
func (c *Config) SetDefaults() {
	c.Version, c.Tick, c.StateDir = configVersion, 10*time.Millisecond, "state"
	c.Name = "robot"
	if host, err := os.Hostname(); err == nil && host != "" {
		host, _, _ = strings.Cut(host, ".")
		c.Name = notInName.ReplaceAllString(host, "-")
	}
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func nameProblem(name string) string {
	if name == "" || len(name) > 64 || notInName.MatchString(name) {
		return fmt.Sprintf("%q cannot stand in a topic: use 1 to 64 letters, digits, - and _", name)
	}
	return ""
}

// check reports what no single section can see, and resolves the motors.
func (c *Config) check(report func(key, problem string)) {
	if c.Version != configVersion {
		report("version", fmt.Sprintf("this cognet reads version %d, not %d: correct it, or upgrade cognet", configVersion, c.Version))
	}
	if problem := nameProblem(c.Name); problem != "" {
		report("name", problem)
	}
	if problem := c.tickProblem(c.Tick); problem != "" {
		report("tick", problem)
	}
	if c.StateDir == "" {
		report("state_dir", "name a folder, such as ./state")
	}
	for name, period := range c.Beats {
		if period <= 0 {
			report("beats."+name, "a beat's period must be positive, such as 500ms")
		}
	}
	c.checkDevices(report)
	c.checkStock(report)
}

func (c *Config) tickProblem(period time.Duration) string {
	if period < minTick || period > maxTick {
		return fmt.Sprintf("a tick of %v is out of range: use %v to %v, such as 10ms", period, minTick, maxTick)
	}
	if len(c.Motors) > 0 && period > maxMotorTick {
		return fmt.Sprintf("a tick of %v is too slow to stop motors in good time: use %v or less", period, maxMotorTick)
	}
	return ""
}

// problem places a message at a key's line, or at the nearest one above it.
func (c *Config) problem(key, message string) yamlfile.Problem {
	p := yamlfile.Problem{File: c.file, Key: key, Message: message}
	if at := c.root.Find(key); key != "" && at != nil {
		p.File, p.Line = at.File, at.Line
	}
	return p
}

func under(prefix string, report func(key, problem string)) func(key, problem string) {
	return func(key, problem string) { report(strings.TrimSuffix(prefix+"."+key, "."), problem) }
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
