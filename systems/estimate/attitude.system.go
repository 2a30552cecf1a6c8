package estimate

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

// AttitudeConfig is the config's attitude section.
type AttitudeConfig struct {
	IMU   string `yaml:"imu" doc:"The IMU to prefer; by default the first by key. Another takes over while it is silent."`
	NoMag bool   `yaml:"no_mag" doc:"Ignore the magnetometer, so that yaw is relative to the start and not to east."`
}

// silentIMU is how long an IMU may give no usable sample before the attitude stops using it.
const silentIMU = 250 * time.Millisecond

// attitude runs a filter for each IMU, so that a spare is ready when it is
// needed, and publishes that of the most preferred one that works.
type attitude struct {
	imus  []engine.Entity
	noMag bool

	Samples  engine.Streams[body.IMU]    `engine:"depth=1024"`
	Twist    engine.Recalls[drive.Twist] `engine:"optional"`
	Last     engine.Recalls[fusion.Filter]
	Filters  engine.Writes[fusion.Filter]
	Attitude engine.Writes[body.Attitude]
}

func newAttitude(s Settings) attitude {
	imus := slices.Clone(s.IMUs)
	if at := slices.Index(imus, engine.Entity(s.Attitude.IMU)); at > 0 {
		imus = slices.Insert(slices.Delete(imus, at, at+1), 0, s.IMUs[at])
	}
	return attitude{imus: imus, noMag: s.Attitude.NoMag}
}

func (s attitude) Run(engine.Tick) error {
	motion, chosen := s.motion(), false
	for rank, imu := range s.imus {
		filter, _ := s.Last.Get(imu)
		updated := false
		for e, sample := range s.Samples.All() {
			sample.MagFresh = sample.MagFresh && !s.noMag
			if e == imu && filter.Update(sample, motion) {
				updated = true
			}
		}
		if updated {
			s.Filters.Set(imu, filter)
		}
		if updated && !chosen {
			estimate := filter.Attitude()
			estimate.Gaps = estimate.Gaps*uint32(len(s.imus)) + uint32(rank) // a change of IMU is a gap too
			s.Attitude.Set(engine.Self, estimate)
		}
		age, ok := s.Last.Age(imu)
		chosen = chosen || updated || ok && age < silentIMU
	}
	return nil
}

func (s attitude) motion() fusion.Motion {
	switch twist, ok := s.Twist.Get(engine.Self); {
	case !ok:
		return fusion.Unknown
	case twist == drive.Twist{}:
		return fusion.Parked
	}
	return fusion.Driving
}
