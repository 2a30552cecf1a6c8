package bridge

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// feed is one way in which a component goes out, with a topic for each entity.
type feed struct {
	prefix, suffix string // around "<entity>/<component>"
	schemaTopic    string
	period, repeat time.Duration
	qos            byte
	retain         bool
	mode           schema.Mode
	jpeg           bool // it carries a preview's bytes
	keeps          bool // its values go through the backlog, and not just its removals
	backlog        backlog

	component engine.Component
	codec     *schema.Type
	shape     uint64
	topics    []*topic // one for each row of the table
}

type topic struct {
	feed     *feed
	entity   engine.Entity
	name     string
	value    reflect.Value // a copy of what was last taken from the mirror
	stamp    engine.Stamp
	revision uint64 // of that value; zero if it is to be sent whether or not it has changed
	taken    time.Time
	takenIn  uint64 // the tick
}

func (t *topic) message(payload []byte) link.Outgoing {
	return link.Outgoing{Topic: t.name, Payload: payload, QoS: t.feed.qos, Retain: t.feed.retain}
}

// align follows the table's type and entities. The retained topic of an entity
// that has gone is cleared.
func (f *feed) align(table engine.Table) {
	c := table.Component()
	retyped := c.Type != f.component.Type
	if !retyped && f.shape == table.Shape() {
		return
	}
	f.component, f.codec, f.shape = c, schema.Of(c.Type), table.Shape()
	topics := make([]*topic, table.Len())
	for _, t := range f.topics {
		if row, found := table.Find(t.entity); found && !retyped {
			topics[row] = t
		} else if f.retain && !t.taken.IsZero() {
			f.backlog.add(t.message(nil))
		}
	}
	for row, t := range topics {
		if t == nil {
			e := table.Entity(row)
			topics[row] = &topic{feed: f, entity: e, name: f.prefix + level(e) + "/" + c.Name + f.suffix, value: reflect.New(c.Type).Elem()}
		}
	}
	f.topics = topics
}

// collect copies the values that are due, and lowers next to when more will be.
func (f *feed) collect(due []*topic, table engine.Table, tick uint64, now time.Time, last bool, next time.Duration) ([]*topic, time.Duration) {
	for row, t := range f.topics {
		wait := f.period - now.Sub(t.taken)
		if changed := t.revision != table.Revision(row); changed && last {
			wait = 0
		} else if !changed {
			if f.repeat == 0 {
				continue
			}
			wait = max(f.period, f.repeat) - now.Sub(t.taken)
			if wait <= 0 && tick == t.takenIn { // a robot that has hung must not look alive
				wait = f.repeat
			}
		}
		if wait <= 0 {
			t.value.Set(table.Value(row))
			t.stamp, t.revision, t.taken, t.takenIn = table.Stamp(row), table.Revision(row), now, tick
			due = append(due, t)
			wait = f.repeat
			if wait == 0 {
				continue
			}
		}
		next = min(next, wait)
	}
	return due, next
}

// restLeft says how long it is until the rate of any of a component's feeds lets it send a row again.
func restLeft(feeds []*feed, row int, now time.Time) time.Duration {
	rest := idlePeriod
	for _, f := range feeds {
		rest = min(rest, f.period-now.Sub(f.topics[row].taken))
	}
	return rest
}

func (f *feed) resend() {
	for _, t := range f.topics {
		t.revision = 0
	}
}

// level makes an entity's name one level of a topic, whatever a system put in it.
func level(e engine.Entity) string {
	var b strings.Builder
	for _, c := range []byte(e) {
		if c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_' || c == '.' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
