package recording

import (
	"math"
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/gnss"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	posePeriod    = 100 * time.Millisecond
	odometryFrame = "odom"
)

// Foxglove's panels go by the name of a schema, so poses, previews, scans and fixes
// are repeated, less often, in these shapes.
type (
	timestamp struct {
		Sec  uint32 `json:"sec"`
		Nsec uint32 `json:"nsec"`
	}
	placement struct {
		Position    body.Vec3       `json:"position"`
		Orientation body.Quaternion `json:"orientation"`
	}
	poseInFrame struct {
		Timestamp timestamp `json:"timestamp"`
		Frame     string    `json:"frame_id"`
		Pose      placement `json:"pose"`
	}
	frameTransform struct {
		Timestamp   timestamp       `json:"timestamp"`
		Parent      string          `json:"parent_frame_id"`
		Child       string          `json:"child_frame_id"`
		Translation body.Vec3       `json:"translation"`
		Rotation    body.Quaternion `json:"rotation"`
	}
	compressedImage struct {
		Timestamp timestamp `json:"timestamp"`
		Frame     string    `json:"frame_id"`
		Data      []byte    `json:"data"`
		Format    string    `json:"format"`
	}
)

var (
	poseSchema      = foxgloveSchema[poseInFrame]("foxglove.PoseInFrame")
	transformSchema = foxgloveSchema[frameTransform]("foxglove.FrameTransform")
	imageSchema     = foxgloveSchema[compressedImage]("foxglove.CompressedImage")
)

func foxgloveSchema[T any](name string) *mcap.Schema {
	return &mcap.Schema{Name: name, Data: schema.Of(reflect.TypeFor[T]()).Schema(name)}
}

// view is the copy of one entity's component in a Foxglove schema.
type view struct {
	entity             string
	period, next       time.Duration
	channel, transform *mcap.Channel
	mount              placement // of a sensor; anything else is at the body's origin
	ranges             []float64 // room for a scan's
}

// viewOf returns nil unless Foxglove has a panel for the type.
func (w *Writer) viewOf(entity engine.Entity, t reflect.Type) *view {
	channel := func(name string, s *mcap.Schema) *mcap.Channel {
		return &mcap.Channel{Topic: "/foxglove/" + string(entity) + "/" + name, Schema: s}
	}
	v := &view{entity: string(entity), mount: placementOf(w.header.Sensor(string(entity)).Mount)}
	switch {
	case t == reflect.TypeFor[body.Pose]():
		v.period, v.channel, v.transform = posePeriod, channel("pose", poseSchema), channel("transform", transformSchema)
	case t == reflect.TypeFor[vision.Preview]() && w.previews > 0:
		v.period, v.channel = w.previews, channel("image", imageSchema)
	case t == reflect.TypeFor[ranging.Scan]():
		v.period, v.channel = readingPeriod, channel("scan", scanSchema)
	case t == reflect.TypeFor[gnss.Fix]():
		v.period, v.channel, v.transform = readingPeriod, channel("fix", fixSchema), channel("mount", transformSchema)
	default:
		return nil
	}
	return v
}

func (w *Writer) show(v *view, value reflect.Value) {
	if w.now.Time < v.next {
		return
	}
	v.next = nextMultiple(w.now.Time, v.period)
	at := w.timestamp(w.now.Time)
	switch value := value.Interface().(type) {
	case vision.Preview:
		w.showMessage(v.channel, compressedImage{at, v.entity, value.JPEG, "jpeg"})
	case body.Pose:
		if !finite(value.X + value.Y + value.Heading) {
			return // Foxglove's schemas cannot carry a number that is not finite
		}
		place := placementOf(value)
		w.showMessage(v.channel, poseInFrame{at, odometryFrame, place})
		w.showMessage(v.transform, frameTransform{at, odometryFrame, v.entity, place.Position, place.Orientation})
	case ranging.Scan:
		w.showScan(v, value)
	case gnss.Fix:
		w.showFix(v, value)
	}
}

func placementOf(p body.Pose) placement {
	return placement{body.Vec3{X: p.X, Y: p.Y}, body.Quaternion{W: math.Cos(p.Heading / 2), Z: math.Sin(p.Heading / 2)}}
}

// timestamp takes a time on the tick's clock.
func (w *Writer) timestamp(t time.Duration) timestamp {
	at := w.timeOfDay(t)
	return timestamp{uint32(at / 1e9), uint32(at % 1e9)}
}

func (w *Writer) showMessage(channel *mcap.Channel, message any) {
	w.data = schema.Of(reflect.TypeOf(message)).Append(w.data[:0], reflect.ValueOf(message), schema.Full)
	w.message(channel, w.data)
}
