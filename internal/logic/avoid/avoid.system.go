// Package avoid slows every motion of the base so that the body's outline can stop
// short of all that its range sensors see. It keeps a motion's shape and only ever
// takes speed away. docs/avoiding.md has the rules.
package avoid

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// Name is the system's.
const Name = "control/avoid"

// staleAfter is the age at which a reading no longer shows where there is room. The slowest lidar turns in 180 ms.
const staleAfter = 300 * time.Millisecond

// Sensor is a lidar or a range sensor.
type Sensor struct {
	Key   engine.Entity
	Mount Mount
	Scans bool // it writes range/scan, and not range/distance
}

// system stands between control/drive and control/joints. It writes nothing on a
// tick that control/drive missed, and silence is a stop.
type system struct {
	config  Config
	body    outline
	fastest func(drive.Twist) float64
	views   []view // room for the sensors' readings, which is filled anew on every tick

	Wanted    engine.Reads[Wanted]
	Pose      engine.Reads[body.Pose]
	Scans     engine.Reads[ranging.Scan]     `engine:"optional"`
	Distances engine.Reads[ranging.Distance] `engine:"optional"`

	LastAnchors  engine.Recalls[anchor]
	LastScans    engine.Recalls[lastScan]
	LastMemories engine.Recalls[memory]
	LastVerdict  engine.Recalls[Verdict]

	Twist     engine.Writes[drive.Twist]
	Anchors   engine.Writes[anchor]
	KeptScans engine.Writes[lastScan]
	Memories  engine.Writes[memory]
	Verdict   engine.Writes[Verdict]
}

// New returns the system for a config that has passed its check. Fastest gives the
// speed of the base's fastest wheel in a motion.
func New(c Config, sensors []Sensor, fastest func(drive.Twist) float64) engine.System {
	return engine.Named(Name, newSystem(c, sensors, fastest))
}

func newSystem(c Config, sensors []Sensor, fastest func(drive.Twist) float64) system {
	s := system{config: c, body: newOutline(c), fastest: fastest}
	for _, sensor := range sensors {
		s.views = append(s.views, view{Sensor: sensor, reasons: reasonsOf(sensor)})
	}
	return s
}

func (system) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s system) Run(t engine.Tick) error {
	pose, _ := s.Pose.Get(engine.Self)
	for i := range s.views {
		s.look(&s.views[i], waypoint{t.Now(), pose})
	}
	wanted, _ := s.Wanted.Get(engine.Self)
	if !s.Wanted.Fresh(engine.Self) {
		return nil
	}
	share, why := 0.0, cause{reason: "estimate/odometry was paused or failed, so what was seen cannot be placed"}
	if s.Pose.Fresh(engine.Self) && geometry.Finite(pose.X+pose.Y+pose.Heading) {
		share, why = s.allowedShare(drive.Twist(wanted))
	}
	var twist drive.Twist
	if share > 0 { // which NaN is not
		twist = drive.Twist{Linear: share * wanted.Linear, Angular: share * wanted.Angular, Lateral: share * wanted.Lateral}
	}
	s.Twist.Set(engine.Self, twist)
	verdict := why.verdict(pose)
	if last, ok := s.LastVerdict.Get(engine.Self); !ok || last != verdict {
		s.Verdict.Set(engine.Self, verdict)
	}
	return nil
}

// look fills in a view from the sensor's reading or, without one, from what is remembered of its last.
func (s system) look(v *view, now waypoint) {
	v.anchor, _ = s.LastAnchors.Get(v.Key)
	if v.Scans {
		s.lookAtScan(v, now)
	} else {
		s.lookAtDistance(v, now)
	}
	v.locate(now.Pose)
}

func (s system) lookAtScan(v *view, now waypoint) {
	kept, _ := s.LastScans.Get(v.Key)
	v.memory, _ = s.LastMemories.Get(v.Key)
	stamp, present := s.Scans.Stamp(v.Key)
	if !present {
		if v.scan, v.current = kept.Scan, false; kept.Tick != v.anchor.Tick {
			v.scan = ranging.Scan{}
		}
		return
	}
	v.scan, _ = s.Scans.Get(v.Key)
	age, _ := s.Scans.Age(v.Key)
	age = max(age, now.since(max(v.timeOf(0), v.timeOf(len(v.scan.Ranges)-1))))
	v.current = age < staleAfter
	if stamp.Tick != v.anchor.Tick {
		then := frameOf(v.anchor.Latest.Pose, now.Pose)
		s.reanchor(v, stamp.Tick, now)
		v.locate(now.Pose)
		v.remember(then)
		s.Memories.Set(v.Key, v.memory)
	}
	if !v.current && kept.Tick != stamp.Tick {
		s.KeptScans.Set(v.Key, lastScan{stamp.Tick, v.scan})
	}
}

func (s system) lookAtDistance(v *view, now waypoint) {
	reading, _ := s.Distances.Get(v.Key)
	stamp, present := s.Distances.Stamp(v.Key)
	age, _ := s.Distances.Age(v.Key)
	age = max(age, now.since(reading.Time))
	valid := present && !math.IsNaN(reading.Distance) && reading.Distance >= 0
	v.current = valid && age < staleAfter
	if valid && stamp.Tick != v.anchor.Tick {
		v.anchor.Distance = reading
		s.reanchor(v, stamp.Tick, now)
	}
}

func (s system) reanchor(v *view, tick uint64, now waypoint) {
	a := &v.anchor
	if a.Before = a.Latest; a.Tick == 0 || now.Time-a.Latest.Time > staleAfter {
		a.Before = now
	}
	a.Tick, a.Latest = tick, now
	s.Anchors.Set(v.Key, *a)
}
