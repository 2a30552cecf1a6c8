package panel

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/optics"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

const opticsPeriod = time.Second

type (
	compressedImage struct {
		Timestamp timestamp `json:"timestamp"`
		Frame     string    `json:"frame_id"`
		Data      []byte    `json:"data"`
		Format    string    `json:"format"`
	}
	cameraCalibration struct {
		Timestamp     timestamp   `json:"timestamp"`
		Frame         string      `json:"frame_id"`
		Width         uint32      `json:"width"`
		Height        uint32      `json:"height"`
		Model         string      `json:"distortion_model"`
		Distortion    []float64   `json:"D"`
		Intrinsics    [9]float64  `json:"K"`
		Rectification [9]float64  `json:"R"`
		Projection    [12]float64 `json:"P"`
	}
)

var (
	images       = kindOf[compressedImage]("foxglove.CompressedImage")
	calibrations = kindOf[cameraCalibration]("foxglove.CameraCalibration")
)

func imageTopic(entity string) Topic {
	return newTopic(entity, "image", images, 0, func(p vision.Preview, at Moment) (compressedImage, bool) {
		return compressedImage{at.timestamp(), entity, p.JPEG, "jpeg"}, true
	}).asReading()
}

// Video is the topic of a camera's vision.Frame, for those frames that have a JPEG.
func Video(entity string) Topic {
	return newTopic(entity, "video", images, 0, func(f vision.Frame, at Moment) (compressedImage, bool) {
		at.Time = f.Time
		return compressedImage{at.timestamp(), entity, f.JPEG, "jpeg"}, len(f.JPEG) > 0
	}).asReading()
}

// Optics lists further topics of a camera's vision.Preview: where the camera is, and its lens unless that is nil.
func Optics(entity string, mount camera.Mount, lens *camera.Lens) (topics []Topic) {
	if entity != bodyFrame {
		topics = append(topics, newTopic(entity, "mount", transforms, opticsPeriod, func(_ vision.Preview, at Moment) (frameTransform, bool) {
			return opticalFrame(mount).transform(bodyFrame, entity, at), true
		}))
	}
	if lens != nil {
		topics = append(topics, newTopic(entity, "calibration", calibrations, opticsPeriod, func(p vision.Preview, at Moment) (cameraCalibration, bool) {
			return calibrationOf(entity, lens, p, at)
		}))
	}
	return topics
}

func calibrationOf(entity string, lens *camera.Lens, p vision.Preview, at Moment) (cameraCalibration, bool) {
	c, fits := optics.ForPreview(lens, p.Width, p.Height)
	return cameraCalibration{
		Timestamp: at.timestamp(), Frame: entity, Width: uint32(p.Width), Height: uint32(p.Height),
		Model: optics.Model, Distortion: c.Distortion, Intrinsics: c.Intrinsics, Rectification: c.Rectification, Projection: c.Projection,
	}, fits
}

// opticalFrame places a camera's optical frame in the body's.
func opticalFrame(m camera.Mount) placement {
	turn := geometry.Euler(m.Roll, m.Pitch, m.Yaw).After(geometry.Euler(optics.Roll, 0, optics.Yaw))
	return placement{body.Vec3{X: m.X, Y: m.Y, Z: m.Z}, turn.Quaternion()}
}
