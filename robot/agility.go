package robot

import (
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/types/drive"
)

// agility is which motions a base can make.
type agility struct {
	sideways      bool
	turningRadius float64 // m, of its tightest curve; zero if it turns on the spot
}

// agility asks the base's Limit, so it holds for a user's own kind too.
func (c *Config) agility() (can agility) {
	b := c.geometry()
	if b == nil || c.faulty {
		return can
	}
	ceilings := slices.Repeat([]float64{math.Inf(1)}, len(b.Groups()))
	slow, turn := c.Drive.MaxSpeed/1000, c.Drive.MaxTurn
	can.sideways = b.Limit(drive.Twist{Lateral: slow}, ceilings).Lateral != 0
	tightest := b.Limit(drive.Twist{Linear: slow, Angular: turn}, ceilings)
	if b.Limit(drive.Twist{Angular: turn}, ceilings).Angular == 0 && tightest.Angular != 0 {
		can.turningRadius = math.Abs(tightest.Linear / tightest.Angular)
	}
	return can
}

// driveWarningsPart logs, once in a run for each, that the base was asked to go
// sideways or to turn more tightly than it can. It would otherwise seem deaf.
type driveWarningsPart struct {
	basePart
	robot   *Robot
	can     agility
	readers []alike.Reader[drive.Auto] // one for each of the robot's driveSources

	watchSideways, watchCurves bool
}

func (p *driveWarningsPart) bind(r *Robot) {
	p.robot, p.can = r, r.config.agility()
	p.readers = make([]alike.Reader[drive.Auto], len(r.driveSources))
	p.watchSideways = r.config.Drive != nil && !p.can.sideways
	p.watchCurves = p.can.turningRadius > 0
}

func (p *driveWarningsPart) afterTick() {
	if !p.watchSideways && !p.watchCurves {
		return
	}
	teleop, _ := engine.Get[drive.Teleop](p.robot.world, engine.Self)
	p.check("drive/teleop", drive.Twist{Linear: teleop.Linear, Angular: teleop.Angular, Lateral: teleop.Lateral})
	for i, name := range p.robot.driveSources {
		table, _ := p.robot.world.Table(name) // control/drive reads it, so it is there
		if row, written := table.Find(engine.Self); written {
			asked, _ := p.readers[i].Row(table, row)
			p.check(name, drive.Twist(asked))
		}
	}
}

func (p *driveWarningsPart) check(source string, asked drive.Twist) {
	const rounding = 1.01
	if p.watchSideways && asked.Lateral != 0 {
		p.watchSideways = false
		p.warn(source + " has a lateral, which is ignored: this base cannot move sideways")
	}
	if p.watchCurves && math.Abs(asked.Angular)*p.can.turningRadius > rounding*math.Abs(asked.Linear) {
		p.watchCurves = false
		p.warn(fmt.Sprintf("%s asks for a curve tighter than this base's radius of %.2f m: it steers as far as it can, and stands still while linear is zero",
			source, p.can.turningRadius))
	}
}

// warn does not make the tick wait for the log.
func (p *driveWarningsPart) warn(message string) {
	p.robot.clock.Go(func() { p.robot.log.Warn(message) })
}
