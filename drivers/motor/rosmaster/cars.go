package rosmaster

import (
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// car is what the firmware takes for granted about one type of car. These need not
// be the robot's true figures: they only undo the firmware's own arithmetic.
type car struct {
	key, name     string
	code          byte
	countsPerTurn float64
	circumference float64 // mm
	lever         float64 // mm, half of the track and the wheelbase together
	ceiling       float64 // mm/s, at which each wheel is cut by itself
	sideways      bool
}

var (
	x3   = car{key: "x3", name: "X3", code: 1, countsPerTurn: 1320, circumference: 204.203, lever: 164.555, ceiling: 1000, sideways: true}
	cars = []car{
		x3,
		{key: "x3-plus", name: "X3 Plus", code: 2, countsPerTurn: 2464, circumference: 251.327, lever: 214.1, ceiling: 700, sideways: true},
		{key: "x1", name: "X1", code: 4, countsPerTurn: 1320, circumference: 215.2, lever: 164.555, ceiling: 1000},
	}
	// otherCars are the types that the firmware has and this driver does not drive.
	otherCars = map[byte]string{3: "a large frame on small mecanum wheels", 5: "an R2, which steers", 6: "a Sunrise car"}
)

func carCalled(key string) (car, bool) {
	at := slices.IndexFunc(cars, func(c car) bool { return c.key == key })
	return cars[max(at, 0)], at >= 0
}

func carOfType(code byte) (car, error) {
	if at := slices.IndexFunc(cars, func(c car) bool { return c.code == code }); at >= 0 {
		return cars[at], nil
	}
	what, known := otherCars[code]
	if !known {
		what = "an unknown car"
	}
	return car{}, refusal(fmt.Sprintf("it is set up for %s (type %d), and only an X3, an X3 Plus or an X1 can be driven: "+
		"if it is one of those, store its type with set_car_type of Yahboom's library", what, code))
}

func (c car) countsPerMM() float64 { return c.countsPerTurn / c.circumference }

// motion is the body's speeds as the board has them: mm/s ahead, mm/s to the left,
// and mrad/s to the left. As a command, the zero value brakes.
type motion [3]int16

// misfit is how far a wheel may be from its target, as a share of the fastest wheel's.
const misfit = 0.02

// motionFor returns the motion that gives the wheels on M1 to M4 these counts a second,
// all slowed alike if one is above the ceiling. Four wheels have more ways to turn than
// a body has to move, so there may be none: the nearest would turn wheels unasked.
func (c car) motionFor(speeds [wheels]float64) (m motion, possible bool) {
	var fastest float64
	for _, speed := range speeds {
		fastest = max(fastest, math.Abs(speed))
	}
	if !geometry.Finite(fastest) {
		return motion{}, false
	}
	countsPerMM := max(c.countsPerMM(), fastest/c.ceiling)
	frontLeft, rearLeft, frontRight, rearRight := speeds[0]/countsPerMM, speeds[1]/countsPerMM, speeds[2]/countsPerMM, speeds[3]/countsPerMM
	ahead := (frontLeft + rearLeft + frontRight + rearRight) / 4
	left := (rearLeft - frontLeft + frontRight - rearRight) / 4
	turn := (frontRight + rearRight - frontLeft - rearLeft) / 4
	leftOver := math.Abs(frontLeft+frontRight-rearLeft-rearRight) / 4
	if !c.sideways {
		leftOver, left = leftOver+math.Abs(left), 0
	}
	if leftOver > misfit*fastest/countsPerMM {
		return motion{}, false
	}
	return motion{int16(math.Round(ahead)), int16(math.Round(left)), int16(math.Round(turn / c.lever * 1000))}, true
}

// size is roughly the speed of a motion's fastest wheel, in mm/s.
func (m motion) size() float64 {
	return math.Abs(float64(m[0])) + math.Abs(float64(m[1])) + math.Abs(float64(m[2]))*x3.lever/1000
}
