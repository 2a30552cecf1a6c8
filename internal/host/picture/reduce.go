package picture

// This file makes a picture of a half or a quarter of the size during the walk that checks it.
// A block is a sum of cosines, and a small picture needs only the slowest few. A library's
// decoder can do that too, but would have to follow all the Huffman codes a second time.

// reducible reports whether the picture is YCbCr in one scan, with colour at full
// or half resolution, and whether its sides can be divided by a number.
func (l *layout) reducible(by int) bool {
	if !l.simple || l.adobe || len(l.channels) != 9 || l.channels[0] == 'R' || l.width%by != 0 || l.height%by != 0 {
		return false
	}
	for channel := range 3 {
		across, down := l.sampling(channel)
		if max(across, down) > 2 || channel > 0 && across*down != 1 || l.quantaOf(channel) == nil {
			return false
		}
	}
	return true
}

// quantaOf returns the steps of a channel's coefficients, in zigzag order, or nil if they are absent or of 16 bits.
func (l *layout) quantaOf(channel int) (quanta *[blockSize]byte) {
	for _, body := range l.quanta {
		for ; len(body) > 0; body = body[1+blockSize:] {
			if len(body) <= blockSize || body[0] > 3 {
				return nil
			}
			if body[0] == l.channels[3*channel+2] {
				quanta = (*[blockSize]byte)(body[1:])
			}
		}
	}
	return quanta
}

// reduce checks and decodes a reducible picture.
func (l *layout) reduce(by int) (Image, error) {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	if !w.prepare(l) {
		return Image{}, errDamaged
	}
	w.canvas.prepare(l, by)
	for i := range w.unit {
		w.unit[i].wanted = w.canvas.planes[w.unit[i].channel].patch.wanted
	}
	if err := w.walk(l, &w.canvas); err != nil {
		return Image{}, err
	}
	return w.canvas.image(l.width/by, l.height/by), nil
}
