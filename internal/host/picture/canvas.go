package picture

import "slices"

// canvas is a small picture while it is painted, unit by unit. Its three planes all have its full resolution.
type canvas struct {
	planes                [3]plane
	stride                int
	unitWidth, unitHeight int
	x, y                  int // of the next unit
}

type plane struct {
	patch    *patch
	stencils []stencil // one for each pixel of the patch's quarter
	mean     int32     // of the last block, as it is coded
	pixels   []byte
}

// stencil is a pixel of a patch and its three mirror images, fitted to one picture's stride and quantisation.
type stencil struct {
	upperLeft, upperRight, lowerLeft, lowerRight int // from the patch's first pixel
	weights                                      [blockSize]int32
}

func (c *canvas) prepare(l *layout, by int) {
	side := 8 / by
	wide, tall := l.sampling(0)
	across, down := l.units()
	c.unitWidth, c.unitHeight, c.x, c.y = wide*side, tall*side, 0, 0
	c.stride = across * c.unitWidth
	size := c.stride * down * c.unitHeight
	for channel := range c.planes {
		p := &c.planes[channel]
		p.patch = patches()[[2]int{c.unitWidth, c.unitHeight}] // one block of colour covers the unit
		if channel == 0 {
			p.patch = patches()[[2]int{side, side}]
		}
		p.cutStencils(c.stride, l.quantaOf(channel))
		p.pixels = slices.Grow(p.pixels[:0], size)[:size]
	}
}

func (p *plane) cutStencils(stride int, quanta *[blockSize]byte) {
	p.stencils = p.stencils[:0]
	for _, pixel := range p.patch.quarter {
		left, right := pixel.x, p.patch.width-1-pixel.x
		upper, lower := stride*pixel.y, stride*(p.patch.height-1-pixel.y)
		s := stencil{upper + left, upper + right, lower + left, lower + right, pixel.weights}
		for place, quantum := range quanta {
			s.weights[place] *= int32(quantum)
		}
		p.stencils = append(p.stencils, s)
	}
}

// restart is for the start of the scan and for each restart marker, after which means are counted from zero.
func (c *canvas) restart() {
	for i := range c.planes {
		c.planes[i].mean = 0
	}
}

func (c *canvas) paint(unit []block) {
	for i := range unit {
		b := &unit[i]
		p := &c.planes[b.channel]
		p.paint(p.pixels[(c.y+b.y*p.patch.height)*c.stride+c.x+b.x*p.patch.width:], b)
	}
	if c.x += c.unitWidth; c.x == c.stride {
		c.x, c.y = 0, c.y+c.unitHeight
	}
}

const (
	half    = 1 << (fractionBits - 1) // for rounding
	midGrey = 128 << fractionBits
)

// paint sums a block's cosines.
func (p *plane) paint(to []byte, b *block) {
	p.mean += b.change
	terms := b.terms[:b.count]
	for i := range p.stencils {
		s := &p.stencils[i]
		sums := [4]int32{midGrey + half + p.mean*s.weights[0]} // by oddness
		for _, t := range terms {
			place := t.place % blockSize
			sums[oddness[place]%4] += int32(t.value) * s.weights[place]
		}
		upper, upperSlope := sums[0]+sums[oddDown], sums[oddAcross]+sums[oddAcross|oddDown]
		lower, lowerSlope := sums[0]-sums[oddDown], sums[oddAcross]-sums[oddAcross|oddDown]
		to[s.upperLeft], to[s.upperRight] = toByte(upper+upperSlope), toByte(upper-upperSlope)
		to[s.lowerLeft], to[s.lowerRight] = toByte(lower+lowerSlope), toByte(lower-lowerSlope)
	}
}

func toByte(sum int32) byte {
	value := sum >> fractionBits
	if uint32(value) > 255 { // which is rare, and so cheaper to test for than to clamp
		return byte(min(max(value, 0), 255))
	}
	return byte(value)
}

// image turns the planes into colours, and cuts off what the units have beyond the picture's edges.
func (c *canvas) image(width, height int) Image {
	out := Image{width, height, make([]byte, 3*width*height)}
	for y := range height {
		at := y * c.stride
		mixRow(out.Pixels[3*width*y:], c.planes[0].pixels[at:at+width], c.planes[1].pixels[at:], c.planes[2].pixels[at:])
	}
	return out
}

// mixRow uses the factors of JFIF, in fixed point.
func mixRow(row, lumas, blues, reds []byte) {
	const (
		blueToBlue  = 1772000 << fractionBits / 1000000
		blueToGreen = 344136 << fractionBits / 1000000
		redToGreen  = 714136 << fractionBits / 1000000
		redToRed    = 1402000 << fractionBits / 1000000
	)
	blues, reds = blues[:len(lumas)], reds[:len(lumas)]
	for x := range lumas {
		luma, blue, red := int32(lumas[x])<<fractionBits+half, int32(blues[x])-128, int32(reds[x])-128
		pixel := row[3*x : 3*x+3 : 3*x+3]
		pixel[0] = toByte(luma + blueToBlue*blue)
		pixel[1] = toByte(luma - blueToGreen*blue - redToGreen*red)
		pixel[2] = toByte(luma + redToRed*red)
	}
}
