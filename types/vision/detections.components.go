package vision

// Detections is what a detector of yours found in one frame. The dashboard draws it over the camera's picture.
type Detections struct {
	Frame uint64 `json:"frame"` // that frame's Sequence
	Boxes []Box  `json:"boxes"` // the surest first
}

// Box is one thing in a frame. It is measured as a Blob is.
type Box struct {
	Label  string  `json:"label"`
	Score  float64 `json:"score"`  // how sure the detector is, from 0 to 1
	X      float64 `json:"x"`      // its centre, from -1 at the left edge to 1 at the right
	Y      float64 `json:"y"`      // its centre, from -1 at the top edge to 1 at the bottom
	Width  float64 `json:"width"`  // as a fraction of the image's width
	Height float64 `json:"height"` // as a fraction of the image's height
}
