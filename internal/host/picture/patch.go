package picture

import (
	"math"
	"sync"
)

const fractionBits = 14 // of the fixed-point numbers that pixels are summed in

// patch is the few pixels that a block becomes in a small picture.
type patch struct {
	width, height int
	wanted        uint // a block's first so many coefficients include all that are slow enough to show
	// quarter is the top left one. In the other three, each cosine is the same but for its sign.
	quarter []patchPixel
}

type patchPixel struct {
	x, y    int
	weights [blockSize]int32 // how much of each coefficient it gets
}

// A cosine of an odd frequency changes its sign when it is mirrored.
const (
	oddAcross = 1
	oddDown   = 2
)

// oddness says, for each coefficient, which of its two frequencies are odd.
var oddness = func() (odd [blockSize]uint8) {
	for place, wave := range zigzag() {
		odd[place] = uint8(wave.across%2*oddAcross + wave.down%2*oddDown)
	}
	return odd
}()

// patches are by width and height.
var patches = sync.OnceValue(func() map[[2]int]*patch {
	all := map[[2]int]*patch{}
	for _, width := range [...]int{2, 4, 8} {
		for _, height := range [...]int{2, 4, 8} {
			all[[2]int{width, height}] = newPatch(width, height)
		}
	}
	return all
})

func newPatch(width, height int) *patch {
	p, waves := &patch{width: width, height: height}, zigzag()
	for i := range width * height / 4 {
		pixel := patchPixel{x: i % (width / 2), y: i / (width / 2)}
		for place, wave := range waves {
			if wave.across < width && wave.down < height {
				p.wanted = uint(place) + 1
			}
			weight := meanCosine(wave.across, pixel.x, width) * meanCosine(wave.down, pixel.y, height)
			pixel.weights[place] = int32(math.Round(weight * (1 << fractionBits)))
		}
		p.quarter = append(p.quarter, pixel)
	}
	return p
}

// meanCosine averages one factor of the inverse transform of T.81, A.3.3, over one of so many parts of a block's side.
func meanCosine(frequency, part, parts int) float64 {
	if frequency == 0 {
		return 1 / math.Sqrt(8)
	}
	sum, size := 0.0, 8/parts
	for x := part * size; x < (part+1)*size; x++ {
		sum += math.Cos(float64((2*x+1)*frequency) * math.Pi / 16)
	}
	return sum / float64(2*size)
}

// wave is a coefficient's two frequencies.
type wave struct{ across, down int }

// zigzag lists the coefficients in the order in which they are coded: T.81, figure A.6.
func zigzag() (order []wave) {
	for diagonal := range 15 {
		for i := max(0, diagonal-7); i <= min(diagonal, 7); i++ {
			if diagonal%2 == 0 {
				order = append(order, wave{i, diagonal - i})
			} else {
				order = append(order, wave{diagonal - i, i})
			}
		}
	}
	return order
}
