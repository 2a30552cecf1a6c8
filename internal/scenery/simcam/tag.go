package simcam

import "math"

// TagIDs is how many tags a camera can draw.
const TagIDs = len(tag36h11)

const (
	sheetCells = 10 // across a tag and its white margin
	ink, paper = 25, 235
	blackCells = sheetCells - 2
)

// Tag is an AprilTag of the family 36h11, printed on one side.
type Tag struct {
	ID   int
	Size float64 // m, of its black square
	// X and Y are in the frame of the robot's pose, and Z is above the body's origin.
	X, Y, Z float64
	// Without these it is upright, and faces along x.
	Roll, Pitch, Yaw float64
}

// white reports the colour of a cell of the sheet, counted from its top left.
func (t *Tag) white(column, row int) bool {
	switch ring := min(column, row, sheetCells-1-column, sheetCells-1-row); ring {
	case 0, 1:
		return ring == 0
	}
	return tag36h11[t.ID]>>(35-6*(row-2)-(column-2))&1 == 1
}

// shade averages the sheet over a patch, given by its middle and its half sides in cells.
// It returns the grey that the sheet adds, and the share of the patch that it covers.
func (t *Tag) shade(x, y, halfWidth, halfHeight float64) (grey, covered float64) {
	overlap := func(cell int, middle, half float64) float64 {
		return (min(float64(cell+1), middle+half) - max(float64(cell), middle-half)) / (2 * half)
	}
	for row := int(max(0, y-halfHeight)); row < sheetCells && float64(row) < y+halfHeight; row++ {
		for column := int(max(0, x-halfWidth)); column < sheetCells && float64(column) < x+halfWidth; column++ {
			share := overlap(column, x, halfWidth) * overlap(row, y, halfHeight)
			covered += share
			if t.white(column, row) {
				grey += share * paper
			} else {
				grey += share * ink
			}
		}
	}
	return grey, covered
}

// halfSpan is half a pixel's size along one of the sheet's axes, from what a step to each neighbour changes.
func halfSpan(across, down float64) float64 { return math.Sqrt(across*across+down*down) / 2 }

// drawTag draws a tag whose place and yaw are from the lens, in the body's axes.
func (v *mountedView) drawTag(pixels []byte, t Tag) {
	centre := triple{t.X, t.Y, t.Z}
	face, right, up := turnedAxes(t.Roll, t.Pitch, t.Yaw)
	depth := centre.dot(face)
	if depth >= 0 { // its back is turned
		return
	}
	const middle = sheetCells / 2
	cellsPerMetre, rightOfLens, aboveLens := blackCells/t.Size, centre.dot(right), centre.dot(up)
	// meet returns where a pixel's ray meets the tag's plane, in cells, and how far off that is.
	meet := func(pixel int) (x, y, metres float64) {
		r := &v.rays[pixel]
		metres = depth / r.along(&face)
		return cellsPerMetre*(metres*r.along(&right)-rightOfLens) + middle, middle - cellsPerMetre*(metres*r.along(&up)-aboveLens), metres
	}
	v.eachPixelNear(centre, middle*math.Sqrt2/cellsPerMetre, func(pixel int) {
		x, y, metres := meet(pixel)
		if !(metres > 0 && metres < math.Inf(1)) || v.hidden(pixel, metres) {
			return
		}
		beside, below := v.neighbours(pixel)
		besideX, besideY, _ := meet(beside)
		belowX, belowY, _ := meet(below)
		halfWidth, halfHeight := halfSpan(besideX-x, belowX-x), halfSpan(besideY-y, belowY-y)
		if !(math.Abs(x-middle) < middle+halfWidth && math.Abs(y-middle) < middle+halfHeight) {
			return
		}
		grey, covered := t.shade(x, y, halfWidth, halfHeight)
		for i := 3 * pixel; i < 3*pixel+3; i++ {
			pixels[i] = byte(grey + (1-covered)*float64(pixels[i]) + 0.5)
		}
	})
}
