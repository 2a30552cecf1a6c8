package topics

import (
	"cmp"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/optics"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
)

// pictures gives each new preview and its camera's info, under the same header.
func (m *Mapper) pictures(f telemetry.Frame, date Dater) (messages []Message) {
	for _, c := range m.robot.Cameras {
		sample := f.Previews[c.Key]
		preview := sample.Value
		measured := cmp.Or(preview.Time, sample.Written)
		if len(preview.JPEG) == 0 || !m.isNew(m.imageTopic(c), measured, date) {
			continue
		}
		info := cameraInfo(c.Lens, preview.Width, preview.Height)
		info.Header = msg.NewHeader(date(measured), m.opticalFrame(c))
		image := msg.CompressedImage{Header: info.Header, Format: "jpeg", Data: preview.JPEG}
		messages = append(messages, Message{m.infoTopic(c), info}, Message{m.imageTopic(c), image})
	}
	return messages
}

// cameraInfo leaves the calibration zero, which to ROS means unknown, unless there is a lens that fits the picture.
func cameraInfo(lens *camera.Lens, width, height int) msg.CameraInfo {
	info := msg.CameraInfo{Width: uint32(width), Height: uint32(height)}
	if lens == nil {
		return info
	}
	if c, fits := optics.ForPreview(lens, width, height); fits {
		info.DistortionModel, info.D = optics.Model, c.Distortion
		info.K, info.R, info.P = c.Intrinsics, c.Rectification, c.Projection
	}
	return info
}
