package vision

import "time"

// Frame is one camera image. Its pixels are shared between all readers and
// must not be changed.
type Frame struct {
	Sequence uint64        `json:"sequence"`
	Time     time.Duration `json:"time" unit:"ns"` // when it was captured, on the tick's clock
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	Pixels   []byte        `json:"pixels"` // blue, green, red; rows from the top, without padding
	// JPEG is the same picture as the camera compressed it, or empty if it did not.
	// While only the stock preview and colour tracker read frames, Pixels may be empty.
	JPEG []byte `json:"jpeg" added:"true"`
}
