package camera

// Lens is a pinhole camera with OpenCV's five distortion coefficients. It is for cognet's own use.
type Lens struct {
	Width      int        `yaml:"width" doc:"The width in pixels of the pictures that it was measured on."`
	Height     int        `yaml:"height" doc:"Their height in pixels."`
	FX         float64    `yaml:"fx" doc:"The focal length across the picture, in pixels."`
	FY         float64    `yaml:"fy" doc:"The focal length down the picture, in pixels."`
	CX         float64    `yaml:"cx" doc:"The column of the optical centre, where 0 is the middle of the first pixel."`
	CY         float64    `yaml:"cy" doc:"The row of the optical centre."`
	Distortion [5]float64 `yaml:"distortion" doc:"k1, k2, p1, p2 and k3."`
}
