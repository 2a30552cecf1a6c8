// Package apriltag calls libapriltag, which finds AprilTags in a grey picture.
//
// The build with OpenCV loads the library when it is first needed. So building takes none
// of its headers, and a robot that looks for no tags runs without it.
package apriltag

// Family is a set of tags.
type Family struct {
	// Count is how many tags it has. Their ids start at 0.
	Count int
	// Cells is how many cells lie between two corners.
	Cells int
	// repairs is how many wrong cells are put right. More would take clutter for a
	// tag of a small family, and need hundreds of megabytes for a large one.
	repairs int
}

// Families holds each family by the library's name for it.
var Families = map[string]Family{
	"tag36h11":         {Count: 587, Cells: 8, repairs: 2},
	"tag25h9":          {Count: 35, Cells: 7, repairs: 1},
	"tag16h5":          {Count: 30, Cells: 6, repairs: 0},
	"tagStandard41h12": {Count: 2115, Cells: 5, repairs: 1},
}

// Detection is one tag in a picture.
type Detection struct {
	ID int
	// Corners go anticlockwise from the tag's bottom left, in pixels from the picture's left and top edges.
	Corners [4][2]float64
}
