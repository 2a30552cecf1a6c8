package camera

import (
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

const previewQuality = 70

func encodePreview(frame vision.Frame, image picture.Image, widest int) (vision.Preview, error) {
	width := min(widest, frame.Width)
	small := shrink(image, width, max(1, frame.Height*width/frame.Width))
	jpeg, err := picture.Encode(small, previewQuality)
	return vision.Preview{Frame: frame.Sequence, Time: frame.Time, Width: small.Width, Height: small.Height, JPEG: jpeg}, err
}

// shrink averages four points of the patch behind each new pixel, so that its
// cost depends on the preview's size and not on the camera's.
func shrink(image picture.Image, width, height int) picture.Image {
	if image.Width == width && image.Height == height {
		return image
	}
	small := picture.Image{Width: width, Height: height, Pixels: make([]byte, 3*width*height)}
	point := func(i, quarters, from, to int) int { return (4*i + quarters) * from / (4 * to) }
	row := func(y, quarters int) []byte {
		return image.Pixels[3*image.Width*point(y, quarters, image.Height, height):]
	}
	columns := make([][2]int, width)
	for x := range columns {
		columns[x] = [2]int{3 * point(x, 1, image.Width, width), 3 * point(x, 3, image.Width, width)}
	}
	for y := range height {
		upper, lower := row(y, 1), row(y, 3)
		for x, column := range columns {
			pixel := small.Pixels[3*(y*width+x):][:3]
			for channel := range pixel {
				left, right := column[0]+channel, column[1]+channel
				pixel[channel] = byte((int(upper[left]) + int(upper[right]) + int(lower[left]) + int(lower[right])) / 4)
			}
		}
	}
	return small
}
