package panel

import (
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

const posePeriod = 100 * time.Millisecond

type (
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
)

var (
	poses      = kindOf[poseInFrame]("foxglove.PoseInFrame")
	transforms = kindOf[frameTransform]("foxglove.FrameTransform")
)

func poseTopics(entity string) []Topic {
	known := func(p body.Pose) bool { return geometry.Finite(p.X + p.Y + p.Heading) }
	return []Topic{
		newTopic(entity, "pose", poses, posePeriod, func(p body.Pose, at Moment) (poseInFrame, bool) {
			return poseInFrame{at.timestamp(), odometryFrame, placementOf(p)}, known(p)
		}),
		newTopic(entity, "transform", transforms, posePeriod, func(p body.Pose, at Moment) (frameTransform, bool) {
			return placementOf(p).transform(odometryFrame, entity, at), known(p)
		}),
	}
}

func placementOf(p body.Pose) placement {
	return placement{body.Vec3{X: p.X, Y: p.Y}, geometry.Euler(0, 0, p.Heading).Quaternion()}
}

func (p placement) transform(parent, child string, at Moment) frameTransform {
	return frameTransform{at.timestamp(), parent, child, p.Position, p.Orientation}
}
