package base

import (
	"time"

	"github.com/cognet-robot/cognet/types/drive"
)

// Config is the config's drive section.
type Config struct {
	Kind        string        `yaml:"kind" doc:"How the base steers: differential, which includes skid steer, or a kind of your own."`
	Left        []string      `yaml:"left" doc:"The left wheel's joint, or a list of them."`
	Right       []string      `yaml:"right" doc:"The right wheel's joint, or a list of them."`
	WheelRadius float64       `yaml:"wheel_radius" doc:"The wheels' radius in metres."`
	Track       float64       `yaml:"track" doc:"The distance between the left and right wheels in metres."`
	MaxSpeed    float64       `yaml:"max_speed" doc:"The highest speed of any wheel over the ground, in m/s."`
	MaxTurn     float64       `yaml:"max_turn" doc:"The highest rate of turn, in rad/s."`
	MaxAccel    float64       `yaml:"max_accel" doc:"How fast any wheel may change speed, in m/s²; stops and timeouts are immediate."`
	Timeout     time.Duration `yaml:"timeout" doc:"The age at which a drive command counts as zero, 20ms to 5s."`
	MaxDuration time.Duration `yaml:"max_duration" doc:"The longest that one teleop command's duration can make it last, 20ms to 1m."`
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
