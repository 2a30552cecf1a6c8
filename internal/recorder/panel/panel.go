// Package panel repeats poses, pictures, scans and fixes under Foxglove's own schemas, since
// its panels go by a schema's name. Recordings and the live connection both use it.
package panel

import (
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/gnss"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	odometryFrame = "odom"
	bodyFrame     = "self"
)

// Topic is one way to show one entity's component. It is for one goroutine.
type Topic struct {
	Name   string
	Schema *mcap.Schema
	// Period is how often a message is of use. With zero, every value is.
	Period time.Duration
	// Reading says that a message tells of one moment, so that to repeat it would make it look new.
	Reading bool

	message func(value any, at Moment) (message any, ok bool)
}

// Topics lists the topics of an entity's component, which are none for most types.
// Mount is where the entity is on the body, if it is a sensor.
func Topics(entity string, t reflect.Type, mount body.Pose) []Topic {
	switch t {
	case reflect.TypeFor[body.Pose]():
		return poseTopics(entity)
	case reflect.TypeFor[vision.Preview]():
		return []Topic{imageTopic(entity)}
	case reflect.TypeFor[ranging.Scan]():
		return []Topic{scanTopic(entity, placementOf(mount))}
	case reflect.TypeFor[gnss.Fix]():
		return fixTopics(entity, placementOf(mount))
	}
	return nil
}

// Append appends the JSON that shows a value. It reports false for a value with nothing to show,
// such as one that is not finite, which Foxglove's schemas cannot carry.
func (t Topic) Append(dst []byte, value any, at Moment) (out []byte, ok bool) {
	message, ok := t.message(value, at)
	if !ok {
		return dst, false
	}
	return schema.Of(reflect.TypeOf(message)).Append(dst, reflect.ValueOf(message), schema.Full), true
}

// kind is one of Foxglove's schemas, with the type of its messages.
type kind[M any] struct{ schema *mcap.Schema }

func kindOf[M any](name string) kind[M] {
	return kind[M]{&mcap.Schema{Name: name, Data: schema.Of(reflect.TypeFor[M]()).Schema(name)}}
}

// newTopic returns the topic that shows values of type V as messages of a kind.
func newTopic[V, M any](entity, name string, k kind[M], period time.Duration, show func(V, Moment) (M, bool)) Topic {
	return Topic{
		Name: "/foxglove/" + entity + "/" + name, Schema: k.schema, Period: period,
		message: func(value any, at Moment) (any, bool) { return show(value.(V), at) },
	}
}

func (t Topic) asReading() Topic {
	t.Reading = true
	return t
}

// Moment is a time on the tick's clock.
type Moment struct {
	Epoch time.Time // the time of day at which that clock read zero
	Time  time.Duration
}

// UnixNano is the moment's time of day.
func (m Moment) UnixNano() uint64 { return uint64(max(m.Epoch.UnixNano()+int64(m.Time), 0)) }

type timestamp struct {
	Sec  uint32 `json:"sec"`
	Nsec uint32 `json:"nsec"`
}

func (m Moment) timestamp() timestamp {
	at := m.UnixNano()
	return timestamp{uint32(at / 1e9), uint32(at % 1e9)}
}
