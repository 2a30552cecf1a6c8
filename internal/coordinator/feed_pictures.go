package coordinator

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
)

const (
	framesPerPicture = 5  // a picture that would take more is made smaller
	narrowestPicture = 80 // pixels
	smallQuality     = 55
)

// preview is a camera's picture.
type preview struct {
	camera  engine.Entity
	written time.Duration
	jpeg    []byte
}

// piece is a part of a picture. One picture ends before the next begins.
type piece struct {
	Camera engine.Entity `json:"camera"`
	AtMS   int64         `json:"at_ms"`
	JPEG   []byte        `json:"jpeg"` // whole groups of three but for the last piece, so that their base64 can be joined
	Last   bool          `json:"last,omitempty"`
}

func sizeOf(pieces []piece) (size int) {
	for _, p := range pieces {
		size += len(p.JPEG)
	}
	return size
}

// pictureQueue cuts the cameras' pictures into pieces that fit beside the frames, so that no
// frame waits for a whole picture. The cameras take turns. The zero value has sent nothing.
type pictureQueue struct {
	begun     []preview    // the last one of each camera, without its bytes; the longest ago first
	rest      preview      // what is still to be sent of one
	shrinking chan preview // gives the next, if it is being made smaller
}

// take returns the next pieces, of up to share bytes in all. Newest has each camera's newest picture.
func (q *pictureQueue) take(newest []preview, share int) (pieces []piece) {
	for room := share; room >= 3 && q.fill(newest, share); {
		size := min(len(q.rest.jpeg), room-room%3)
		pieces = append(pieces, piece{q.rest.camera, q.rest.written.Milliseconds(), q.rest.jpeg[:size], size == len(q.rest.jpeg)})
		q.rest.jpeg, room = q.rest.jpeg[size:], room-size
	}
	return pieces
}

// fill reports whether there are bytes to send, and begins a picture if there were none.
func (q *pictureQueue) fill(newest []preview, share int) bool {
	if len(q.rest.jpeg) > 0 {
		return true
	}
	if q.shrinking != nil {
		select {
		case q.rest = <-q.shrinking:
			q.shrinking = nil
			return true
		default:
			return false
		}
	}
	next, found := q.choose(newest)
	if limit := framesPerPicture * share; found && len(next.jpeg) > limit {
		done := make(chan preview, 1)
		q.shrinking = done
		go func() { // beside the frames, which a large picture would hold up
			next.jpeg = shrinkJPEG(next.jpeg, limit)
			done <- next
		}()
		return false
	}
	q.rest = next
	return found
}

// choose returns a picture that has not been begun, from the camera that has waited longest.
func (q *pictureQueue) choose(newest []preview) (next preview, found bool) {
	of := func(camera engine.Entity) func(preview) bool {
		return func(p preview) bool { return p.camera == camera }
	}
	q.begun = slices.DeleteFunc(q.begun, func(p preview) bool { return !slices.ContainsFunc(newest, of(p.camera)) })
	earliest := len(q.begun)
	for _, p := range newest {
		place := slices.IndexFunc(q.begun, of(p.camera))
		isNew := len(p.jpeg) > 0 && (place < 0 || q.begun[place].written != p.written)
		if isNew && place < earliest {
			next, found, earliest = p, true, place
		}
	}
	if found {
		q.begun = append(slices.DeleteFunc(q.begun, of(next.camera)), preview{camera: next.camera, written: next.written})
	}
	return next, found
}

// shrinkJPEG halves a picture's sides until it should fit a size, or is as narrow as is of any use.
// What it cannot read or improve, it returns as it is.
func shrinkJPEG(data []byte, limit int) []byte {
	jpeg, err := picture.Open(data)
	if err != nil {
		return data
	}
	width := jpeg.Width
	for size := len(data); size > limit && width/2 >= narrowestPicture; size /= 3 { // a quarter of the pixels takes a third of the bytes
		width /= 2
	}
	image, err := jpeg.DecodeAtLeast(width)
	if err != nil {
		return data
	}
	for image.Width/2 >= width {
		image = halve(image)
	}
	if small, err := picture.Encode(image, smallQuality); err == nil && len(small) < len(data) {
		return small
	}
	return data
}

// halve makes one pixel of each four.
func halve(from picture.Image) picture.Image {
	to := picture.Image{Width: from.Width / 2, Height: from.Height / 2}
	to.Pixels = make([]byte, 0, 3*to.Width*to.Height)
	for y := range to.Height {
		upper, lower := from.Pixels[3*from.Width*2*y:], from.Pixels[3*from.Width*(2*y+1):]
		for x := range to.Width {
			for i := 6 * x; i < 6*x+3; i++ {
				to.Pixels = append(to.Pixels, byte((int(upper[i])+int(upper[i+3])+int(lower[i])+int(lower[i+3]))/4))
			}
		}
	}
	return to
}
