package tags

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/service/tags/apriltag"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

// find returns the tags in a camera's frame.
func (c *Config) find(frame vision.Frame, from camera.Config) (vision.Tags, error) {
	grey, err := greyOf(frame)
	if err != nil {
		return vision.Tags{}, err
	}
	detections, err := apriltag.Detect(grey, c.Family, c.Decimate)
	if err != nil {
		return vision.Tags{}, err
	}
	found := vision.Tags{Frame: frame.Sequence, Time: frame.Time, Width: frame.Width, Height: frame.Height}
	for _, d := range detections {
		tag := withoutPose(d)
		tag.Time = frame.Time
		found.Tags = append(found.Tags, tag)
	}
	slices.SortFunc(found.Tags, largestFirst)
	found.Tags = found.Tags[:min(len(found.Tags), maxTags)]

	if l, problem := scaleLens(from.Lens, frame.Width, frame.Height); problem != nil {
		found.Problem = problem.Error()
	} else {
		for i := range found.Tags {
			c.addPose(&found.Tags[i], grey, l, from.Mount)
		}
	}
	return found, nil
}

func greyOf(frame vision.Frame) (*image.Gray, error) {
	pixels := frame.Pixels
	if min(frame.Width, frame.Height) < 1 || len(pixels) != 3*frame.Width*frame.Height {
		return nil, fmt.Errorf("a frame of %d×%d has %d bytes, and not 3 for each pixel", frame.Width, frame.Height, len(pixels))
	}
	grey := image.NewGray(image.Rect(0, 0, frame.Width, frame.Height))
	for i := range grey.Pix {
		bgr := pixels[3*i : 3*i+3]
		grey.Pix[i] = byte((7471*int(bgr[0]) + 38470*int(bgr[1]) + 19595*int(bgr[2]) + 1<<15) >> 16) // JPEG's luma
	}
	return grey, nil
}

func withoutPose(d apriltag.Detection) vision.Tag {
	nan := math.NaN()
	tag := vision.Tag{
		ID: d.ID, Position: body.Vec3{X: nan, Y: nan, Z: nan}, Orientation: body.Quaternion{W: nan, X: nan, Y: nan, Z: nan},
		Distance: nan, Bearing: nan, Heading: nan, AngleError: nan,
	}
	for i, corner := range d.Corners {
		tag.Corners[i] = vision.Corner{X: corner[0], Y: corner[1]}
	}
	return tag
}

func pixelOf(c vision.Corner) complex128 { return complex(c.X, c.Y) }

func area(t vision.Tag) float64 {
	c := t.Corners
	return math.Abs(cross(pixelOf(c[2])-pixelOf(c[0]), pixelOf(c[3])-pixelOf(c[1]))) / 2
}

// largestFirst leaves no ties, so that the library's own order cannot show in a replay.
func largestFirst(a, b vision.Tag) int {
	return cmp.Or(cmp.Compare(area(b), area(a)), cmp.Compare(a.ID, b.ID),
		cmp.Compare(a.Corners[0].X, b.Corners[0].X), cmp.Compare(a.Corners[0].Y, b.Corners[0].Y))
}

// addPose leaves the tag as it is if its pose cannot be known.
func (c *Config) addPose(tag *vision.Tag, grey *image.Gray, l lens, mount camera.Mount) {
	size := c.sizeOf(tag.ID)
	if size == 0 {
		return
	}
	var corners [4]complex128
	for i, corner := range tag.Corners {
		var ok bool
		if corners[i], ok = l.ideal(pixelOf(corner)); !ok {
			return
		}
	}
	p, angleError, ok := solvePose(sharpen(grey, l, corners, apriltag.Families[c.Family].Cells), l.fx)
	if !ok {
		return
	}
	view := unturned.turned(vector{mount.Roll, 0, 0}).turned(vector{0, mount.Pitch, 0}).turned(vector{0, 0, mount.Yaw})
	centre := vector{mount.X, mount.Y, mount.Z}.PlusScaled(size, view.outer(p.centre))
	onBody := view.outerAxes(p.axes)
	face := onBody[0]

	tag.HasPose, tag.AngleError = true, angleError
	tag.Position, tag.Orientation = centre.Vec3(), onBody.quaternion()
	tag.Distance, tag.Bearing = math.Hypot(centre[0], centre[1]), math.Atan2(centre[1], centre[0])
	tag.Heading = math.Atan2(-face[1], -face[0])
}
