package control

import (
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/internal/logic/route"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

const teleopName = "drive/teleop"

// sourceName is what the config calls a source.
func sourceName(c engine.Component) string {
	if c.Type == reflect.TypeFor[route.Command]() {
		return "drive/route"
	}
	return c.Name
}

// sources are the components that may drive the base under auto, best first.
type sources struct {
	Listed  engine.ReadsListed
	readers []alike.Reader[motion.Auto]
}

func newSources(ranked []engine.Component) sources {
	if len(ranked) == 0 {
		ranked = []engine.Component{engine.ComponentOf(motion.Auto{})}
	}
	s := sources{readers: make([]alike.Reader[motion.Auto], len(ranked))}
	s.Listed.Components = ranked
	return s
}

// best returns the first command that is fresh and newer than the last stop, with
// its component's name. The name is empty if there is none.
func (s sources) best(status safety.Status, timeout time.Duration) (motion.Twist, string, error) {
	for i := range s.readers {
		table := s.Listed.Table(i)
		row, written := table.Find(engine.Self)
		if written && s.Listed.Age(i, row) < timeout && madeSinceStop(table.Stamp(row), status) {
			command, err := s.readers[i].Row(table, row)
			return motion.Twist(command), sourceName(table.Component()), err
		}
	}
	return motion.Twist{}, "", nil
}
