package recording

import (
	"math"
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	posePeriod    = 100 * time.Millisecond
	odometryFrame = "odom"
)

// Foxglove's panels go by the name of a schema, so poses and previews are
// repeated, less often, in these shapes.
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

// view is the copy of one entity's pose or preview in a Foxglove schema.
type view struct {
	entity                 string
	period, next           time.Duration
	pose, transform, image *mcap.Channel
}

// viewOf returns nil unless Foxglove has a panel for the type.
func (w *Writer) viewOf(entity engine.Entity, t reflect.Type) *view {
	channel := func(name string, s *mcap.Schema) *mcap.Channel {
		return &mcap.Channel{Topic: "/foxglove/" + string(entity) + "/" + name, Schema: s}
	}
	switch {
	case t == reflect.TypeFor[body.Pose]():
		return &view{entity: string(entity), period: posePeriod, pose: channel("pose", poseSchema), transform: channel("transform", transformSchema)}
	case t == reflect.TypeFor[vision.Preview]() && w.previews > 0:
		return &view{entity: string(entity), period: w.previews, image: channel("image", imageSchema)}
	}
	return nil
}

func (w *Writer) show(v *view, value reflect.Value) {
	if w.now.Time < v.next {
		return
	}
	v.next = w.now.Time.Truncate(v.period) + v.period
	at := timestamp{uint32(w.timeOfDay() / 1e9), uint32(w.timeOfDay() % 1e9)}
	switch value := value.Interface().(type) {
	case vision.Preview:
		w.showMessage(v.image, compressedImage{at, v.entity, value.JPEG, "jpeg"})
	case body.Pose:
		if sum := value.X + value.Y + value.Heading; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return // Foxglove's schemas cannot carry a number that is not finite
		}
		position := body.Vec3{X: value.X, Y: value.Y}
		turn := body.Quaternion{W: math.Cos(value.Heading / 2), Z: math.Sin(value.Heading / 2)}
		w.showMessage(v.pose, poseInFrame{at, odometryFrame, placement{position, turn}})
		w.showMessage(v.transform, frameTransform{at, odometryFrame, v.entity, position, turn})
	}
}

func (w *Writer) showMessage(channel *mcap.Channel, message any) {
	w.data = schema.Of(reflect.TypeOf(message)).Append(w.data[:0], reflect.ValueOf(message), schema.Full)
	w.message(channel, w.data)
}
