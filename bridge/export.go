package bridge

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	timeFormat = "2006-01-02T15:04:05.000Z07:00"
	idlePeriod = time.Second           // the longest between two looks at the mirror
	retryAfter = 20 * time.Millisecond // of a congested link
)

// exporter sends what changes in the mirror. It keeps no queue but the backlogs
// that were asked for: what cannot go out now is read from the mirror later, so
// only the newest value of each topic is ever sent.
type exporter struct {
	robot     Robot
	prefix    string
	mirror    *engine.Mirror
	assistant *assistant // nil unless enabled
	trouble   *trouble
	plan      *Plan
	feeds     []*feed
	byName    map[string][]*feed
	described map[string]reflect.Type // the schemas that this link has had
	due       []*topic
	scratch   []byte
}

func newExporter(robot Robot, plan *Plan, mirror *engine.Mirror, assistant *assistant, trouble *trouble) *exporter {
	return &exporter{
		robot: robot, prefix: robot.topicPrefix(), mirror: mirror, assistant: assistant, trouble: trouble,
		plan: plan, byName: map[string][]*feed{}, described: map[string]reflect.Type{},
	}
}

// startOver has everything sent again, to a new link.
func (x *exporter) startOver() {
	clear(x.described)
	for _, f := range x.feeds {
		f.resend()
		f.backlog.rewind()
	}
}

// send publishes what is due, and says how soon something else will be. The last
// call before closing sends all that has changed, due or not.
// The link is nil during an outage.
func (x *exporter) send(l *link.Link, last bool) (next time.Duration) {
	now, next := time.Now(), idlePeriod
	flowing := l != nil && !l.Congested()
	if l != nil && !flowing {
		next = retryAfter
	}
	x.due = x.due[:0]
	x.mirror.View(func(at engine.Stamp, tables []engine.Table) {
		for i, table := range tables {
			feeds := x.feedsOf(table.Component())
			for _, f := range feeds {
				f.align(table)
				if flowing || f.keeps || l != nil && f.period == 0 {
					x.due, next = f.collect(x.due, table, at.Tick, now, last, next)
				}
			}
			// A value that changes on every tick would wake this goroutine far more often than it may be sent.
			for row := range table.Len() {
				if rest := restLeft(feeds, row, now); rest > 0 {
					x.mirror.Mute(i, row)
					next = min(next, rest)
				}
			}
		}
	})
	if l != nil {
		x.describe(l)
		x.flush(l) // first, so that a queued removal is sent before the entity's new value
	}
	start := x.robot.Wall().Add(-x.robot.Now()).UTC()
	for _, t := range x.due {
		switch m := t.message(x.encode(t, start)); {
		case len(m.Payload) > link.MaxPayload:
			x.trouble.note(fmt.Errorf("%s is not sent, being over %d bytes: make it smaller, or do not export it in full", t.name, link.MaxPayload))
		case t.feed.keeps:
			t.feed.backlog.add(m)
		default:
			l.Publish(m)
		}
	}
	x.flush(l)
	return next - time.Since(now)
}

func (x *exporter) flush(l *link.Link) {
	for _, f := range x.feeds {
		if l != nil {
			f.backlog.flush(l, f.keeps)
		}
		f.backlog.trim()
	}
}

// encode returns a topic's payload: its value, with _tick and _time added.
// Start is the time of day at which the tick's clock was zero.
func (x *exporter) encode(t *topic, start time.Time) []byte {
	if t.feed.jpeg {
		return t.value.Interface().(vision.Preview).JPEG
	}
	b := t.feed.codec.Append(x.scratch[:0], t.value, t.feed.mode)
	b = b[:len(b)-1] // reopens the object
	if len(b) > 1 {
		b = append(b, ',')
	}
	b = strconv.AppendUint(append(b, `"_tick":`...), t.stamp.Tick, 10)
	b = start.Add(t.stamp.Time).AppendFormat(append(b, `,"_time":"`...), timeFormat)
	x.scratch = append(b, `"}`...)
	return bytes.Clone(x.scratch)
}

// describe publishes the schemas that the link has not had.
func (x *exporter) describe(l *link.Link) {
	publish := func(topic string, c engine.Component, document func(*schema.Type) []byte) {
		if x.described[topic] != c.Type {
			x.described[topic] = c.Type
			l.Publish(link.Outgoing{Topic: topic, Payload: document(schema.Of(c.Type)), Retain: true})
		}
	}
	if len(x.described) == 0 {
		for _, in := range x.robot.Inputs.Inputs() {
			publish(x.prefix+"info/input/"+in.Name, in.Component, func(t *schema.Type) []byte { return t.Schema(in.Name) })
		}
	}
	for _, f := range x.feeds {
		if f.schemaTopic != "" && len(f.topics) > 0 {
			publish(f.schemaTopic, f.component, func(t *schema.Type) []byte { return t.ExportSchema(f.component.Name, f.mode) })
		}
	}
}

func (x *exporter) feedsOf(c engine.Component) []*feed {
	feeds, known := x.byName[c.Name]
	if !known {
		feeds = slices.Concat(x.ownFeeds(c), x.assistant.feeds(c))
		for _, f := range feeds {
			f.prefix = x.prefix
			f.mode |= modeOf(c)
		}
		x.byName[c.Name], x.feeds = feeds, append(x.feeds, feeds...)
	}
	return feeds
}

func (x *exporter) ownFeeds(c engine.Component) []*feed {
	if !x.plan.exported(c) {
		return nil
	}
	settings := x.plan.exports[c.Name]
	f := feed{
		schemaTopic: x.prefix + "info/schema/" + c.Name, qos: byte(settings.QoS),
		period: periodOf(cmp.Or(settings.Rate, x.plan.config.Rate)), repeat: settings.Repeat,
		keeps: settings.Backlog > 0, backlog: backlog{limit: settings.Backlog},
	}
	if c.Type == reflect.TypeFor[safety.Status]() || c.Type == reflect.TypeFor[device.Health]() {
		f.retain = true
		if settings.Rate == 0 {
			f.period = 0
		}
	}
	if settings.Retain != nil {
		f.retain = *settings.Retain
	}
	if settings.Full {
		f.mode = schema.Full
	}
	if c.Type != reflect.TypeFor[vision.Preview]() {
		return []*feed{&f}
	}
	image := f
	image.schemaTopic, image.suffix, image.jpeg = "", "/jpeg", true
	return []*feed{&f, &image}
}

func periodOf(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }
