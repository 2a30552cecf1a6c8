package base

import (
	"time"

	"github.com/cognet-robot/cognet/types/drive"
)

// Config is the config's drive section.
type Config struct {
	Kind        string        `yaml:"kind" doc:"How the base steers: differential, which includes skid steer; mecanum; omni; ackermann; or a kind of your own."`
	Left        []string      `yaml:"left" doc:"The left wheel's joint, or a list of them; a mecanum base lists the front one first."`
	Right       []string      `yaml:"right" doc:"The right wheel's joint, or a list of them; a mecanum base lists the front one first."`
	WheelRadius float64       `yaml:"wheel_radius" doc:"The wheels' radius in metres."`
	Track       float64       `yaml:"track" doc:"The distance between the left and right wheels in metres."`
	MaxSpeed    float64       `yaml:"max_speed" doc:"The highest speed of any wheel over the ground, in m/s."`
	MaxTurn     float64       `yaml:"max_turn" doc:"The highest rate of turn, in rad/s."`
	MaxAccel    float64       `yaml:"max_accel" doc:"How fast any wheel may change speed, in m/s²; stops and timeouts are immediate."`
	Timeout     time.Duration `yaml:"timeout" doc:"The age at which a drive command counts as zero, 20ms to 5s."`
	MaxDuration time.Duration `yaml:"max_duration" doc:"The longest that one teleop command's duration can make it last, 20ms to 1m."`

	Wheels     []string  `yaml:"wheels" doc:"The joints of an omni base's wheels, or those that drive an ackermann base at one speed."`
	Wheelbase  float64   `yaml:"wheelbase" doc:"The distance between the front and rear axles of a mecanum or ackermann base, in metres."`
	Steering   string    `yaml:"steering" doc:"The position joint that points an ackermann base's front wheels; its position is their angle, positive to the left."`
	MaxSteer   float64   `yaml:"max_steer" doc:"The furthest that an ackermann base's front wheels point to either side, in radians."`
	Angles     []float64 `yaml:"angles" doc:"Where each of an omni base's wheels is, in radians anticlockwise from straight ahead."`
	BaseRadius float64   `yaml:"base_radius" doc:"The distance from an omni base's centre to each wheel, in metres."`

	Sources []string `yaml:"sources" doc:"Components with the fields of drive/auto, of which the first that is fresh drives, below teleop; at most 32."`
}

// Clamp cuts the speeds to max_speed and the turn to max_turn, each by itself, so
// that a request for far too much of one does not scale the others away.
func (c Config) Clamp(t drive.Twist) drive.Twist {
	return drive.Twist{
		Linear:  max(-c.MaxSpeed, min(c.MaxSpeed, t.Linear)),
		Angular: max(-c.MaxTurn, min(c.MaxTurn, t.Angular)),
		Lateral: max(-c.MaxSpeed, min(c.MaxSpeed, t.Lateral)),
	}
}

// within scales a motion down as a whole until no part of it is over max_speed or
// max_turn. Unlike Clamp it keeps the curve and the direction of travel. Whatever
// was asked for, the result is small enough to compute with.
func (c Config) within(t drive.Twist) drive.Twist {
	t = Slow(t, t.Linear, c.MaxSpeed)
	t = Slow(t, t.Lateral, c.MaxSpeed)
	return Slow(t, t.Angular, c.MaxTurn)
}
