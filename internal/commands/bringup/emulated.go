package bringup

import (
	"math"
	"os"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// Emulated is a config's emulated devices, on a virtual clock so that nobody waits.
type Emulated struct {
	Clock *clock.Virtual
	rig   *sim.Rig
}

// Emulate starts the emulators. If handling is not nil, every IMU feels that
// in place of the body's motion.
func Emulate(config *robot.Config, own emulate.Own, handling emulate.MotionSource) (*Emulated, error) {
	virtual := clock.NewVirtual()
	rig, err := sim.New(config, sim.Options{Clock: virtual, Own: own, Handling: handling})
	if err != nil {
		virtual.Close()
		return nil, err
	}
	return &Emulated{Clock: virtual, rig: rig}, nil
}

// Board has the emulators behind its buses, and no files.
func (r *Emulated) Board() Board { return Board{Root: os.DevNull, Buses: r.rig} }

// Close stops the emulators.
func (r *Emulated) Close() {
	r.rig.Close()
	r.Clock.Close()
}

const earthField = 48e-6 // T

// SixSides is the motion of a chip that is laid on each side in turn, a little askew.
func SixSides(at time.Duration) emulate.Motion {
	up := faceDirection(int(max(at, 0)/(4*time.Second)) % 6).Plus(vector{0.08, -0.05, 0.1})
	up = up.Times(1 / up.Length())
	return emulate.Motion{Accel: up.Times(gravity).Vec3(), Mag: up.Times(-earthField).Vec3()}
}

// Tumbling is the field that a chip feels while it is turned every way.
func Tumbling(at time.Duration) emulate.Motion {
	around, over := 2*at.Seconds(), 0.17*at.Seconds()
	up := vector{math.Sin(over) * math.Cos(around), math.Sin(over) * math.Sin(around), math.Cos(over)}
	return emulate.Motion{Accel: up.Times(gravity).Vec3(), Mag: up.Times(-earthField).Vec3()}
}

// Hand returns an operator who follows the instructions of Joints, moving each
// joint between its configured limits, while another watches.
func (r *Emulated) Hand(sections map[string]motor.Config, watcher Operator) Operator {
	return &emulatedHand{Operator: watcher, emulated: r, sections: sections}
}

type emulatedHand struct {
	Operator
	emulated *Emulated
	sections map[string]motor.Config
	step     int
	began    time.Duration
}

func (h *emulatedHand) Tell(instruction string) {
	h.step, h.began = h.step+1, h.emulated.Clock.Now()
	h.Operator.Tell(instruction)
}

// Confirmed holds the joints at zero for two steps, and swings them in the third.
func (h *emulatedHand) Confirmed() (bool, error) {
	const stepTime = 2 * time.Second
	done := float64(h.emulated.Clock.Now()-h.began) / float64(stepTime)
	swing := 0.0
	if h.step == 3 {
		swing = math.Sin(2 * math.Pi * min(done, 1))
	}
	for _, section := range h.sections {
		for name, j := range section.Joints {
			ends := []float64{-1, 1}
			if !slices.Contains([]*float64{j.Min, j.Max}, nil) {
				ends = []float64{*j.Min, *j.Max}
			}
			push, err := h.emulated.rig.Fault("push", name)
			if err == nil {
				err = push(true, min(swing, 0)*-ends[0]+max(swing, 0)*ends[1])
			}
			if err != nil {
				return false, err
			}
		}
	}
	return done >= 1, nil
}
