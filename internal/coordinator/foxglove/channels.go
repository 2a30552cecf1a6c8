package foxglove

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

const maxChannels = 2048

var errLeftOut = fmt.Errorf("the robot has over %d topics, so some of the components that most entities hold are left out: read those with cognet get", maxChannels)

// channels is what one client has been offered, and what it has subscribed to.
type channels struct {
	robot *Robot

	mu            sync.Mutex
	shapes        []shape // of the tables that the channels were made for
	byTopic       map[string]*channel
	byID          map[uint32]*channel
	lastID        uint32 // an id is never used again, so a late subscription cannot get another topic
	subscriptions map[uint32]*subscription
}

// shape changes whenever a table's entities do.
type shape struct {
	component engine.Component
	rows      uint64
}

// channel is one topic.
type channel struct {
	id        uint32
	topic     string
	entity    engine.Entity
	component engine.Component
	panel     *panel.Topic // nil for the component itself
	mode      schema.Mode  // of the component itself

	table      int // its place among the tables, for as long as the shapes hold
	subscribed bool
}

func newChannels(robot *Robot) *channels {
	return &channels{robot: robot, subscriptions: map[uint32]*subscription{}}
}

// follow makes the channels those of the tables' rows, and says in the news what has changed.
func (c *channels) follow(tables []engine.Table, n *news) {
	sameShape := func(s shape, t engine.Table) bool { return s == shape{t.Component(), t.Shape()} }
	if slices.EqualFunc(c.shapes, tables, sameShape) {
		return
	}
	c.shapes = c.shapes[:0]
	for _, t := range tables {
		c.shapes = append(c.shapes, shape{t.Component(), t.Shape()})
	}
	wanted := c.list(tables)
	if len(wanted) > maxChannels {
		wanted, n.leftOut = wanted[:maxChannels], errLeftOut
	}
	before, gone := c.byTopic, c.byID
	c.byTopic, c.byID = map[string]*channel{}, map[uint32]*channel{}
	for _, ch := range wanted {
		if c.byTopic[ch.topic] != nil { // an entity that is called foxglove could take a panel's topic
			continue
		}
		if old := before[ch.topic]; old != nil && old.entity == ch.entity && old.component == ch.component {
			old.table = ch.table
			ch = old
			delete(gone, ch.id)
		} else {
			c.lastID++
			ch.id = c.lastID
			n.added = append(n.added, ch)
		}
		c.byTopic[ch.topic], c.byID[ch.id] = ch, ch
	}
	n.gone = slices.Sorted(maps.Keys(gone))
	maps.DeleteFunc(c.subscriptions, func(_ uint32, s *subscription) bool { return gone[s.channel.id] != nil })
}

// list returns channels without ids, and stops soon after maxChannels. The smallest
// tables come first, so that a crowd of entities cannot displace the robot's own.
func (c *channels) list(tables []engine.Table) (all []*channel) {
	order := make([]int, len(tables))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(tables[a].Len(), tables[b].Len()) })
	for _, i := range order {
		component, mode := tables[i].Component(), schema.Exact
		if slices.Contains(c.robot.Full, component.Name) || recording.AlwaysFull(component.Type) {
			mode |= schema.Full
		}
		for row := 0; row < tables[i].Len() && len(all) <= maxChannels; row++ {
			entity := tables[i].Entity(row)
			if !utf8.ValidString(string(entity)) {
				continue
			}
			own := channel{topic: "/" + string(entity) + "/" + component.Name, entity: entity, component: component, mode: mode, table: i}
			all = append(all, &own)
			for _, topic := range c.robot.panelTopics(string(entity), component.Type) {
				shown := own
				shown.topic, shown.panel = topic.Name, &topic
				all = append(all, &shown)
			}
		}
	}
	return all
}

func describe(added []*channel) (described []advertisement) {
	for _, ch := range added {
		a := advertisement{ID: ch.id, Topic: ch.topic, Encoding: "json", SchemaEncoding: "jsonschema"}
		if ch.panel != nil {
			a.SchemaName, a.Schema = ch.panel.Schema.Name, string(ch.panel.Schema.Data)
		} else {
			a.SchemaName, a.Schema = ch.component.Name, string(schema.Of(ch.component.Type).FoxgloveSchema(ch.component.Name))
		}
		described = append(described, a)
	}
	return described
}

// append appends a value's JSON, and reports whether it had anything to show.
func (ch *channel) append(dst []byte, value reflect.Value, at panel.Moment) (out []byte, shown bool) {
	if ch.panel != nil {
		return ch.panel.Append(dst, value.Interface(), at)
	}
	return schema.Of(ch.component.Type).Append(dst, value, ch.mode), true
}
