package hil

import (
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// wholeReading is how long a sound sensor may take to measure something and have the robot know.
const wholeReading = 300 * time.Millisecond

// judgedSensor is a lidar or a range sensor. Its readings are taken on trust only for
// where it looks, and only while it has no fault. What is there to see is the simulator's word.
type judgedSensor struct {
	key, system     string
	reading, health *probe

	troubled time.Duration // when it last had a fault or no reading
	sound    bool          // that was over a whole reading ago
	staleBy  time.Duration // when its last reading is stale, if its link is cut now
	// trail is where the body was during the last whole reading for which the sensor was sound. A restart empties it.
	trail []datedPoses
	// The last sound reading is one of these.
	scan     ranging.Scan
	distance ranging.Distance
}

// datedPoses is where the body was at some time, and where odometry had it.
type datedPoses struct {
	time            time.Duration
	truth, believed body.Pose
}

// drift is how far odometry has moved a place from where it is, between two times.
func (w datedPoses) drift(later datedPoses, place complex128) float64 {
	believed := func(w datedPoses) complex128 {
		return complex(w.believed.X, w.believed.Y) + (place-complex(w.truth.X, w.truth.Y))*cmplx.Rect(1, w.believed.Heading-w.truth.Heading)
	}
	return cmplx.Abs(believed(later) - believed(w))
}

func rangeSensors(c *robot.Config) inventory.Inventory {
	return c.Inventory().Where(func(d inventory.Device) bool {
		t := d.Measures().Type
		return t == reflect.TypeFor[ranging.Scan]() || t == reflect.TypeFor[ranging.Distance]()
	})
}

func (p *planner) newJudgedSensor(d inventory.Device) *judgedSensor {
	key := engine.Entity(d.Key)
	s := &judgedSensor{key: d.Key, system: d.System, troubled: never}
	s.staleBy = p.clock.Now() + 2*wholeReading
	s.reading, s.health = p.view.probe(key, d.Measures()), p.view.probe(key, engine.ComponentOf(device.Health{}))
	s.reading.copyFrom(p.world)
	s.health.copyFrom(p.world)
	return s
}

func (s *judgedSensor) note(r *run, here datedPoses) {
	health, _ := probed[device.Health](s.health)
	faulty := slices.ContainsFunc(r.faults, func(f *fault) bool { return f.target == s.key || f.target == s.system || f.kind == "hang" })
	if faulty || s.reading.absent != nil || health.State != device.OK {
		s.troubled = here.time
	}
	if !slices.ContainsFunc(r.faults, func(f *fault) bool { return f.target == s.key && (f.kind == "unplug" || f.kind == "silence") }) {
		s.staleBy = here.time + wholeReading + 30*time.Millisecond // for what is on its way
		if faulty {
			s.staleBy += wholeReading
		}
	}
	wasSound := s.sound
	s.sound = here.time-s.troubled > wholeReading
	if !r.view.ticked || s.sound && !wasSound {
		s.trail = s.trail[:0]
	}
	if !s.sound {
		return
	}
	s.trail = append(slices.DeleteFunc(s.trail, func(w datedPoses) bool { return here.time-w.time > wholeReading }), here)
	s.scan, _ = probed[ranging.Scan](s.reading)
	s.distance, _ = probed[ranging.Distance](s.reading)
}

func (s *judgedSensor) lastSound() datedPoses { return s.trail[len(s.trail)-1] }

// saw reports whether a place was in plain view throughout the sensor's last sound reading.
func (s *judgedSensor) saw(rig *sim.Rig, place complex128) bool {
	return len(s.trail) > 0 && !slices.ContainsFunc(s.trail, func(w datedPoses) bool {
		distance, angle, hidden := rig.Sight(s.key, w.truth, place)
		return hidden || !s.covers(distance, angle)
	})
}

// pointsAt reports whether the sensor would see a place if it worked. One that never has might.
func (s *judgedSensor) pointsAt(rig *sim.Rig, from body.Pose, place complex128) bool {
	distance, angle, _ := rig.Sight(s.key, from, place)
	return s.covers(distance, angle) || len(s.scan.Ranges) == 0 && s.distance == ranging.Distance{}
}

func (s *judgedSensor) covers(distance, angle float64) bool {
	if reach := max(s.scan.RangeMax, s.distance.RangeMax); reach > 0 && distance > reach {
		return false
	}
	n := len(s.scan.Ranges)
	if n == 0 || !(s.scan.AngleStep > 0) {
		return !s.distance.Contact && math.Abs(angle) < s.distance.Spread/2
	}
	// A mask leaves a run of invalid ranges. One that is invalid by itself is no blind spot.
	at := int(math.Round(math.Remainder(angle-s.scan.AngleMin, 2*math.Pi)/s.scan.AngleStep))%n + n
	return slices.ContainsFunc([]int{at - 1, at, at + 1}, func(i int) bool { return !math.IsNaN(s.scan.Ranges[(i+n)%n]) })
}

// seesAllRound reports a sound lidar that reaches some metres, with under 3° invalid in every 60°.
func (s *judgedSensor) seesAllRound(reach float64) bool {
	const window, blindSpot = math.Pi / 3, 0.05
	ranges, step := s.scan.Ranges, s.scan.AngleStep
	if !s.sound || len(ranges) == 0 || !(step > 0) || s.scan.RangeMax > 0 && s.scan.RangeMax < reach {
		return false
	}
	width, invalid := int(window/step)+1, 0
	for i := range len(ranges) + width {
		if math.IsNaN(ranges[i%len(ranges)]) {
			invalid++
		}
		if i >= width && math.IsNaN(ranges[i-width]) {
			invalid--
		}
		if float64(invalid)*step > blindSpot {
			return false
		}
	}
	return true
}
