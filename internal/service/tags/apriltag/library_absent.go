//go:build !opencv

package apriltag

import (
	"errors"
	"image"
)

// Load returns nil if tags can be found, and otherwise an error that says what to do.
func Load() error {
	return errors.New("this build of cognet cannot find AprilTags, which takes the build with OpenCV: " +
		"install the package cognet-opencv, or build with scripts/build-opencv")
}

// Detect always fails in this build.
func Detect(*image.Gray, string, int) ([]Detection, error) { return nil, Load() }
