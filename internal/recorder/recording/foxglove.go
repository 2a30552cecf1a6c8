package recording

import (
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
	"github.com/cognet-robot/cognet/types/vision"
)

// view repeats one entity's component, less often, under Foxglove's schemas.
type view struct {
	period, next time.Duration
	topics       []panel.Topic
	channels     []*mcap.Channel // one for each topic
}

// viewOf returns nil unless Foxglove has a panel for the type.
func (w *Writer) viewOf(entity engine.Entity, t reflect.Type) *view {
	topics := panel.Topics(string(entity), t, w.header.Sensor(string(entity)).Mount)
	isPreview := t == reflect.TypeFor[vision.Preview]()
	if len(topics) == 0 || isPreview && w.previews <= 0 {
		return nil
	}
	v := &view{period: topics[0].Period, topics: topics}
	if isPreview {
		v.period = w.previews
	}
	for _, topic := range topics {
		v.channels = append(v.channels, &mcap.Channel{Topic: topic.Name, Schema: topic.Schema})
	}
	return v
}

func (w *Writer) show(v *view, value reflect.Value) {
	if w.now.Time < v.next {
		return
	}
	v.next = nextMultiple(w.now.Time, v.period)
	shown := value.Interface()
	for i, topic := range v.topics {
		w.showOn(v.channels[i], topic, shown)
	}
}

func (w *Writer) showOn(channel *mcap.Channel, topic panel.Topic, value any) {
	var ok bool
	if w.data, ok = topic.Append(w.data[:0], value, panel.Moment{Epoch: w.epoch, Time: w.now.Time}); ok {
		w.message(channel, w.data)
	}
}
