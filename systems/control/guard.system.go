package control

import (
	"cmp"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
)

// staleAttitude is when a lost IMU's last tilt stops counting, so that a robot
// whose IMU broke in a fall can still be released.
const staleAttitude = time.Second

const driveMissed = "control/drive was paused or failed"

// guard gathers the facts for decide.
type guard struct {
	maxTilt  float64
	vital    []vital
	wheeled  bool
	anyJoint engine.Entity // stands for all the joints, since control/joints writes all or none
	Requests requests

	Stops    engine.Streams[safety.Stop]   `engine:"optional"`
	Stop     engine.Reads[safety.Stop]     `engine:"optional"`
	Auto     engine.Reads[safety.Auto]     `engine:"optional"`
	Buttons  engine.Reads[safety.Button]   `engine:"optional"`
	Hold     engine.Reads[safety.Hold]     `engine:"optional"`
	Health   engine.Reads[device.Health]   `engine:"optional"`
	Attitude engine.Reads[body.Attitude]   `engine:"optional"`
	Battery  engine.Reads[power.Battery]   `engine:"optional"`
	Twist    engine.Recalls[motion.Twist]  `engine:"optional"`
	Commands engine.Recalls[joint.Command] `engine:"optional"`
	Last     engine.Recalls[safety.Status]
	Status   engine.Writes[safety.Status]
}

// vital is a device with its reasons ready made, so that no tick allocates.
type vital struct {
	key            engine.Entity
	starting, lost string
}

func newGuard(s Settings) guard {
	g := guard{maxTilt: s.Safety.MaxTilt, wheeled: s.Drive != nil, Requests: newRequests(s)}
	for _, key := range s.Vital {
		g.vital = append(g.vital, vital{key, unattended.Starting(key), unattended.Lost(key)})
	}
	if len(s.Joints) > 0 {
		g.anyJoint = s.Joints[0].Key
	}
	return g
}

func (guard) Schedule() engine.Schedule { return everyTick() }

func (s guard) Run(t engine.Tick) error {
	s.Status.Set(engine.Self, s.judge(t, driveMissed))
	return nil
}

// judge takes the reason to give if the last tick had no twist.
func (s guard) judge(t engine.Tick, noTwist string) safety.Status {
	last, ok := s.Last.Get(engine.Self)
	if !ok {
		last.Stopped = true
	}
	hold, _ := s.Hold.Get(engine.Self)
	asked := s.Requests.gather()
	// A requested stop comes before a lost device, after which auto might resume.
	f := facts{latching: s.latching(), temporary: cmp.Or(asked.stop, s.loopRequest(), s.missingDevice(), asked.silent), noAuto: hold.NoAuto}
	if ok {
		f.temporary = cmp.Or(f.temporary, s.interrupted(t, noTwist))
	}
	for e, stop := range s.Stops.All() {
		if stop.Engaged { // even if it was released within the same tick
			f.temporary = "safety/stop was engaged"
		}
		f.release = !stop.Engaged && e == engine.Self
	}
	// A release that waited for a paused guard may be older than the cause's end.
	f.release = f.release && s.Stop.Fresh(engine.Self)
	auto, fresh := thisTick(s.Auto)
	f.autoSet, f.autoOn = fresh, auto.Enabled
	status := withCauses(decide(last, f, t.Number()), last, f)
	status.MaxSpeed, status.SlowedFor = asked.maxSpeed, asked.slowedFor
	return status
}

// latching returns a reason to stop that a person must clear afterwards, if there is one.
func (s guard) latching() string {
	for _, button := range s.Buttons.All() {
		if button.Pressed {
			return "the stop button was pressed"
		}
	}
	if attitude, ok := s.Attitude.Get(engine.Self); ok && s.maxTilt > 0 {
		upright := portable.Cos(attitude.Roll)*portable.Cos(attitude.Pitch) >= portable.Cos(s.maxTilt)
		if age, _ := s.Attitude.Age(engine.Self); !upright && age < staleAttitude {
			return "the tilt passed safety.max_tilt"
		}
	}
	if battery, _ := s.Battery.Get(engine.Self); battery.Flat {
		return "the battery is flat"
	}
	for _, stop := range s.Stop.All() { // not from the stream, which a failed run empties
		if stop.Engaged {
			return "safety/stop was engaged"
		}
	}
	if s.Stops.Lost() > 0 {
		return "safety/stop was written too often to read, so it counts as engaged"
	}
	if hold, _ := s.Hold.Get(engine.Self); hold.Latch {
		return cmp.Or(hold.Reason, "a stop was latched when the robot last ran")
	}
	return ""
}

// loopRequest returns the reason for which the clock loop asks for a stop, if it does.
func (s guard) loopRequest() string {
	switch hold, ok := s.Hold.Get(engine.Self); {
	case ok && !s.Hold.Fresh(engine.Self):
		return "the writer of safety/hold was paused or failed"
	case hold.Active:
		return cmp.Or(hold.Reason, "the loop was held")
	}
	return ""
}

// missingDevice names a vital device or a stop button that is not working, if there is one.
func (s guard) missingDevice() string {
	for _, d := range s.vital {
		switch health, _ := s.Health.Get(d.key); health.State {
		case device.OK, device.Degraded:
		case device.Lost:
			return d.lost
		default:
			return d.starting
		}
	}
	for button := range s.Buttons.All() {
		if !s.Buttons.Fresh(button) {
			return "a stop button is not being read"
		}
	}
	return ""
}

// interrupted makes a stop of any tick that the path to the motors missed, so
// that what was asked for meanwhile is discarded.
func (s guard) interrupted(t engine.Tick, noTwist string) string {
	missed := missedLastTick(t)
	switch {
	case missed(s.Last.Stamp(engine.Self)):
		return "control/guard was paused or failed"
	case s.wheeled && missed(s.Twist.Stamp(engine.Self)):
		return noTwist
	case s.anyJoint != "" && missed(s.Commands.Stamp(s.anyJoint)):
		return "control/joints was paused or failed"
	}
	return ""
}

// missedLastTick returns the test, of what a Stamp method returns, for a value that the tick before did not write.
func missedLastTick(t engine.Tick) func(engine.Stamp, bool) bool {
	return func(stamp engine.Stamp, ok bool) bool { return !ok || stamp.Tick+1 != t.Number() }
}
