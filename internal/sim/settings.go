package sim

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/body"
)

const maxBalls = 64

// Hardware is the part of a robot's config that the rig is built from.
type Hardware struct {
	Inventory inventory.Inventory

	IMUs    map[string]imu.Config
	Motors  map[string]motor.Config // resolved
	Cameras map[string]camera.Config
	Buttons map[string]gpio.Config

	Drive         *emulate.Drive // nil without wheels
	TopWheelSpeed float64        // rad/s, at drive.max_speed
	FullVoltage   float64        // zero if the config has no battery
	Outline       plane.Outline  // zero if the config gives none

	Sim *yamlfile.Node // the "sim" section, or nil
}

// Settings is the "sim" section of a config.
type Settings struct {
	Real    []string                 `yaml:"real" doc:"The devices that stay real while the rest are emulated."`
	Balls   map[string]Ball          `yaml:"balls" doc:"The balls that cameras see; by default an orange one, ball, lies 1.5 m ahead."`
	IMUs    map[string]IMUSettings   `yaml:"imus" doc:"Settings of single emulated IMUs."`
	Joints  map[string]JointSettings `yaml:"joints" doc:"Settings of single emulated joints."`
	Battery BatterySettings          `yaml:"battery" doc:"The emulated battery."`
	Origin  Origin                   `yaml:"origin" doc:"Where on Earth the robot starts, facing east; by default Greenwich."`
	Scrub   float64                  `yaml:"scrub" min:"1" max:"5" doc:"How many times wider than drive.track the base seems when it turns; skid steer is often 1.3."`
	Walls   [][]float64              `yaml:"walls" doc:"Walls, each [x1, y1, x2, y2] in metres from where the robot starts."`

	Obstacles map[string]Obstacle `yaml:"obstacles" doc:"Round obstacles, which stand or move."`
	Tags      map[string]Tag      `yaml:"tags" doc:"The AprilTags that cameras see."`
}

// SetDefaults implements the hook of yamlfile.
func (s *Settings) SetDefaults() {
	var ball Ball
	ball.SetDefaults()
	s.Origin.SetDefaults()
	s.Scrub, s.Balls = 1, map[string]Ball{"ball": ball}
}

// Ball lies on the floor, or rolls over it.
type Ball struct {
	X      float64 `yaml:"x" doc:"Metres ahead of where the robot starts."`
	Y      float64 `yaml:"y" doc:"Metres to the left of it."`
	VX     float64 `yaml:"vx" doc:"Its speed along x, in m/s."`
	VY     float64 `yaml:"vy" doc:"Its speed along y, in m/s."`
	Radius float64 `yaml:"radius" min:"0.001" max:"10" doc:"Its radius in metres."`
	Color  Color   `yaml:"color" doc:"orange (the default), red, yellow, green, blue or \"#rrggbb\"."`
}

// SetDefaults implements the hook of yamlfile.
func (b *Ball) SetDefaults() { *b = Ball{X: 1.5, Radius: 0.05, Color: Color(colors["orange"])} }

// Color is written as a name or as #rrggbb.
type Color color.RGBA

var colors = map[string]color.RGBA{
	"orange": {255, 128, 0, 255}, "red": {220, 20, 20, 255}, "yellow": {240, 230, 20, 255},
	"green": {20, 180, 40, 255}, "blue": {20, 60, 220, 255},
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Color) UnmarshalText(text []byte) error {
	if named, ok := colors[string(text)]; ok {
		*c = Color(named)
	} else if _, err := fmt.Sscanf(string(text), "#%02x%02x%02x", &c.R, &c.G, &c.B); err != nil || len(text) != 7 {
		return fmt.Errorf("%q is not a colour: use orange, red, yellow, green, blue or a quoted \"#rrggbb\"", text)
	}
	return nil
}

// IMUSettings choose an emulated IMU and what it feels.
type IMUSettings struct {
	Chip      string    `yaml:"chip" doc:"The part that is really on the board, if not the configured one."`
	Recording string    `yaml:"recording" path:"true" doc:"A CSV recording for the chip to play in place of the body's motion."`
	Noise     float64   `yaml:"noise" min:"0.1" max:"100" doc:"How many times a typical part's noise it has."`
	GyroBias  body.Vec3 `yaml:"gyro_bias" doc:"What its gyro reads at rest, in rad/s."`
}

// JointSettings place an emulated joint, and describe its motor.
type JointSettings struct {
	Position *float64 `yaml:"position" doc:"Where it starts, in radians; by default the middle of a servo's travel."`

	DeadBand  *float64       `yaml:"dead_band" min:"0" max:"0.9" doc:"The share of full power that does not turn its motor; a PWM of 60 in 255 is 0.24."`
	Inertia   *time.Duration `yaml:"inertia" min:"1ms" max:"2s" doc:"The time in which its motor and load make 63% of a change of speed."`
	Backlash  *float64       `yaml:"backlash" min:"0" max:"0.5" doc:"The play in its gears, in radians."`
	FullSpeed *float64       `yaml:"full_speed" min:"0.1" max:"1000" doc:"Its speed at full power, in rad/s."`
}

// BatterySettings describe the emulated battery.
type BatterySettings struct {
	Voltage float64 `yaml:"voltage" min:"0" max:"100" doc:"Its voltage at the start; by default that of a full battery, or 12."`
	Drain   float64 `yaml:"drain" min:"0" doc:"The volts that it loses each second."`
}

func (h Hardware) settings() (Settings, error) {
	var s Settings
	problems := yamlfile.Decode(h.Sim, &s)
	known := func(key, name, what string, names []string) {
		if !slices.Contains(names, name) {
			problems.Add(h.Sim.Find(key).Problem("the config has no %s called %q%s", what, name, suggest.Hint(name, names)))
		}
	}
	for _, key := range s.Real {
		known("real", key, "device", h.Inventory.Keys())
	}
	for _, key := range sorted(s.IMUs) {
		known("imus."+key, key, "IMU", sorted(h.IMUs))
	}
	if len(problems) == 0 {
		problems = s.checkScene(h.Sim)
	}
	var joints []string
	for _, m := range h.Motors {
		joints = append(joints, m.Keys()...)
	}
	for _, key := range sorted(s.Joints) {
		known("joints."+key, key, "joint", joints)
	}
	if len(s.Balls) > maxBalls {
		problems.Add(h.Sim.Find("balls").Problem("there may be %d balls at most", maxBalls))
	}
	return s, problems.Err()
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
