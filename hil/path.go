package hil

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	pathDriven = "the path driven is the path commanded"
	poseIsTrue = "the pose is the truth"

	// longestRamp bounds the speed of the test drive on a robot that gains it slowly.
	longestRamp = 3 * time.Second
	// motorsFollow is how long after the end of a ramp the wheels have its speed.
	motorsFollow = 100 * time.Millisecond
	// realMotorsSettle is how long after that a motor that is not ideal may take. The
	// slowest speed loop needs 9 s to reach full power, and then swings for a while.
	realMotorsSettle = 12 * time.Second
	// steadyDrive is how long a motion is watched once it should have been reached.
	steadyDrive = 600 * time.Millisecond
	// pathShare is the error allowed, as a share of the fastest wheel's speed or travel.
	pathShare = 0.04
	// gyroDrift is the error allowed in a gyro's rate, in rad/s. A fault such as
	// saturation leaves the estimate of its bias out by several hundredths for a while.
	gyroDrift = 0.1
)

// checkPath drives a healed robot along a random curve and brakes. Each motion
// must be asked of the controllers as soon as max_accel allows, the body must make
// it once the motors have settled, and body/pose must follow it.
// It drives at full speed, so it runs only in lockstep, where no device is real.
func (r *run) checkPath() error {
	w := r.referee.wheeled
	if w == nil || !w.emulated || r.result.Mode != lockstep || !r.accepts("drive/teleop") {
		return nil
	}
	r.mu.Lock()
	r.watches = nil // the scenario's conditions are not about this drive
	r.mu.Unlock()

	// The recovery has left the base on a ramp, and perhaps still being set upright.
	r.repeatTwist(drive.Twist{})
	err := r.pass(recoveryPatience, func() bool { return w.Fastest(r.trueTwist()) < 0.001 && r.view.truth.Roll == 0 })
	if err == nil {
		err = r.pass(r.responseTime(), nil)
	}
	if err != nil {
		return err
	}
	command, expected := w.randomCurve(r.scenario.Seed)
	if err := r.checkMotion(command, expected, drive.Twist{}); err != nil {
		return err
	}
	return r.checkMotion(drive.Twist{}, drive.Twist{}, expected)
}

// randomCurve returns a command of up to twice the limits, and the motion that it should give.
func (w *wheeled) randomCurve(seed uint64) (command, expected drive.Twist) {
	random := rand.New(rand.NewPCG(seed, 0xc0de))
	upToTwice := func(limit float64) float64 {
		return math.Round(limit*(4*random.Float64()-2)*1000) / 1000
	}
	d := w.config
	command = drive.Twist{Linear: upToTwice(d.MaxSpeed), Angular: upToTwice(d.MaxTurn), Lateral: upToTwice(d.MaxSpeed)}
	if ours, _ := w.geometry.(builtInGeometry); ours.isCar() { // or nearly every curve would be at full lock
		command.Angular = upToTwice(command.Linear * math.Tan(d.MaxSteer) / d.Wheelbase)
	}
	expected = w.expected(command)
	if reachable := d.MaxAccel * longestRamp.Seconds(); w.Fastest(expected) > reachable {
		command = base.Slow(expected, w.Fastest(expected), reachable)
		expected = w.expected(command)
	}
	return command, expected
}

func (r *run) repeatTwist(t drive.Twist) {
	value := fmt.Sprintf(`{"linear":%g,"angular":%g,"lateral":%g}`, t.Linear, t.Angular, t.Lateral)
	r.repeats = []*repeat{{message: message{engine.Self, "drive/teleop", value}}}
}

// trueTwist is the body's motion, with the turn that sim.scrub took from it put back.
func (r *run) trueTwist() drive.Twist {
	t := r.view.truth
	return drive.Twist{Linear: t.Linear, Angular: t.Angular * r.rig.Settings().Scrub, Lateral: t.Lateral}
}

// responseTime is how long the body may lag behind the ramp.
func (r *run) responseTime() time.Duration {
	w := r.referee.wheeled
	return 3*r.config.Tick + w.cycle + w.steeringTime + motorsFollow
}

// checkMotion gives a command to a base that is making the motion before, and
// requires the expected one.
func (r *run) checkMotion(command, expected, before drive.Twist) error {
	w := r.referee.wheeled
	ramp := time.Duration(w.Fastest(minus(expected, before)) / w.accel * float64(time.Second))
	var interrupted bool // by the robot's own rules, such as a flat battery; other rules cover stops
	stopped := func() bool {
		interrupted = interrupted || r.view.status.Stopped || r.heldBackUnseeing()
		return interrupted
	}
	r.repeatTwist(command)
	if err := r.checkRamp(ramp, cmp.Or(expected, before), stopped); err != nil {
		return err
	}

	speed := w.Fastest(expected)
	allowed := pathShare*speed + w.speedStep
	var (
		poseBefore, truthBefore body.Pose
		hadPose, wrong          bool
		misled                  string
		err                     error
	)
	for settledBy := r.clock.Now() + w.settling; ; {
		poseBefore, hadPose = w.readPose()
		truthBefore = r.view.truth.Pose
		err = r.pass(steadyDrive, func() bool {
			wrong = !(w.Fastest(minus(r.trueTwist(), expected)) <= allowed+r.wheelTolerance())
			misled = r.wrongDemand(expected, allowed)
			return stopped() || wrong || misled != ""
		})
		if err != nil || interrupted || misled != "" || !wrong || r.clock.Now() >= settledBy {
			break
		}
		if err = r.pass(r.config.Tick, nil); err != nil {
			break
		}
	}
	switch {
	case err != nil || interrupted:
		return err
	case misled != "":
		return r.fail(0, pathDriven, fmt.Sprintf("a command of %s should give %s, but %s", describe(command), describe(expected), misled))
	case wrong:
		return r.fail(0, pathDriven, fmt.Sprintf("a command of %s should give %s, but gave %s; a wheel that cannot reach drive.max_speed needs a max_speed of its own",
			describe(command), describe(expected), describe(r.trueTwist())))
	}

	pose, hasPose := w.readPose()
	if !hadPose || !hasPose || !r.poseCanBeTrue() || r.tiltIsUpset() {
		return nil
	}
	believed, actual := moved(poseBefore, pose), moved(truthBefore, r.view.truth.Pose)
	gap := minus(believed, actual)
	gap.Angular = math.Remainder(gap.Angular, 2*math.Pi)
	allowed += r.openLoopTolerance()
	if len(r.config.IMUs) > 0 {
		allowed += w.Fastest(drive.Twist{Angular: gyroDrift})
	}
	staleReading := speed * (w.cycle + r.config.Tick).Seconds()
	if w.Fastest(gap) <= allowed*steadyDrive.Seconds()+staleReading+2*w.count+w.backlash {
		return nil
	}
	const way = "%.3f m ahead, %.3f m left and %.3f rad round"
	return r.fail(0, poseIsTrue, fmt.Sprintf("body/pose went "+way+" while the body went "+way,
		believed.Linear, believed.Lateral, believed.Angular, actual.Linear, actual.Lateral, actual.Angular))
}

// poseCanBeTrue is false if the config's sim section misleads what measures the turn.
func (r *run) poseCanBeTrue() bool {
	settings := r.rig.Settings()
	for _, imu := range settings.IMUs {
		if imu.Recording != "" || imu.GyroBias != (body.Vec3{}) || imu.Noise > 1 {
			return false
		}
	}
	return settings.Scrub == 1 || len(r.config.IMUs) > 0
}

// tiltIsUpset reports whether the attitude is still finding its way back from a
// saturated IMU. Until it has, it takes a part of each correction for a turn.
func (r *run) tiltIsUpset() bool {
	const level = 0.1 // rad
	attitude, ok := probed[body.Attitude](r.referee.wheeled.attitude)
	return r.referee.saturated && ok && math.Hypot(attitude.Roll, attitude.Pitch) > level
}

// readPose returns body/pose, unless the robot has no odometry.
func (w *wheeled) readPose() (body.Pose, bool) {
	if w.pose == nil {
		return body.Pose{}, false
	}
	return probed[body.Pose](w.pose)
}

// moved returns the way from one pose to another in the axes of the first, in metres and radians.
func moved(from, to body.Pose) drive.Twist {
	sin, cos := math.Sincos(from.Heading)
	dx, dy := to.X-from.X, to.Y-from.Y
	return drive.Twist{Linear: dx*cos + dy*sin, Lateral: dy*cos - dx*sin, Angular: math.Remainder(to.Heading-from.Heading, 2*math.Pi)}
}

func minus(a, b drive.Twist) drive.Twist {
	return drive.Twist{Linear: a.Linear - b.Linear, Angular: a.Angular - b.Angular, Lateral: a.Lateral - b.Lateral}
}

func describe(t drive.Twist) string {
	return fmt.Sprintf("{linear: %.3f, angular: %.3f, lateral: %.3f}", t.Linear, t.Angular, t.Lateral)
}
