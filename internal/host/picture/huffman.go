package picture

const (
	shortBits  = 11  // codes up to this long are found by one look-up
	endOfBlock = 128 // as a count of coefficients: more than any run reaches
)

// step is what one code does, with the value that follows it. Zero is no code.
// It is packed into one word, so that a look-up is one load.
type step uint32

func newStep(bits, valueBits, fills uint) step { return step(bits | fills<<8 | valueBits<<16) }

// bits is how many the code and its value take, which is at most 31.
func (s step) bits() uint      { return uint(s & 63) }
func (s step) valueBits() uint { return uint(s >> 16 & 15) }

// fills is how many coefficients it gives: some zeros, and then the value.
func (s step) fills() uint { return uint(s >> 8 & 255) }

// withValue keeps the value in the step. That is of use if the step is so short that the look-up sees all of it.
func (s step) withValue(ahead uint64) step { return s | step(s.readValue(ahead))<<20 }

// value returns the number at the end of the step that starts at the top of some bits.
func (s step) value(ahead uint64) int32 {
	if s.bits() <= shortBits {
		return int32(s) >> 20
	}
	return s.readValue(ahead)
}

// readValue follows T.81, F.2.2.1.
func (s step) readValue(ahead uint64) int32 {
	all := int32(1)<<s.valueBits() - 1
	raw := int32(ahead>>(-s.bits()&63)) & all
	if raw <= all>>1 {
		raw -= all
	}
	return raw
}

// code is one Huffman table.
type code struct {
	short [1 << shortBits]step
	// strides are like short, but each is the sum of all the steps whose codes are in sight.
	// They are for passing over coefficients, so only tables for AC have them.
	strides [1 << shortBits]step
	// For each length: the first code beyond those of that length, and what to add to a code for its place in steps.
	limit, offset [17]int
	steps         [256]step
}

// next returns the step at the start of some bits.
func (c *code) next(ahead uint64) step {
	if s := c.short[ahead>>(64-shortBits)]; s != 0 {
		return s
	}
	return c.long(ahead)
}

func (c *code) long(ahead uint64) step {
	for length := shortBits + 1; length <= 16; length++ {
		if value := int(ahead >> (64 - length)); value < c.limit[length] {
			return c.steps[uint8(value+c.offset[length])]
		}
	}
	return 0
}

// readCodes fills in the tables that the bodies of Huffman segments define, and empties the rest.
func readCodes(codes *[2][4]code, body []byte) bool {
	*codes = [2][4]code{}
	for len(body) > 0 {
		if len(body) < 17 || body[0]>>4 > 1 || body[0]&15 > 3 {
			return false
		}
		class := body[0] >> 4
		used, ok := codes[class][body[0]&15].read(body[1:17], body[17:], class == 1)
		if !ok {
			return false
		}
		body = body[17+used:]
	}
	return true
}

// read takes the number of codes of each length, and their symbols, as in T.81, annex C.
func (c *code) read(counts, symbols []byte, ac bool) (used int, ok bool) {
	*c = code{}
	value := 0
	for length := 1; length <= 16; length++ {
		value <<= 1
		c.offset[length] = used - value
		for range counts[length-1] {
			if used == min(len(symbols), len(c.steps)) || value >= 1<<length {
				return 0, false
			}
			c.steps[used] = stepOf(length, symbols[used], ac)
			if spare := shortBits - length; spare >= 0 {
				for i := range 1 << spare {
					sight := value<<spare + i
					c.short[sight] = c.steps[used].withValue(uint64(sight) << (64 - shortBits))
				}
			}
			used++
			value++
		}
		c.limit[length] = value
	}
	if ac {
		c.sumStrides()
	}
	return used, true
}

func (c *code) sumStrides() {
	for start := range c.strides {
		var bits, fills uint
		for bits < shortBits && fills < endOfBlock {
			s := c.short[start<<bits%len(c.short)]
			inSight := bits+s.bits()-s.valueBits() <= shortBits
			if s == 0 || !inSight || fills+s.fills()%endOfBlock >= blockSize {
				break
			}
			bits, fills = bits+s.bits(), fills+s.fills()
		}
		c.strides[start] = newStep(bits, 0, fills)
	}
}

func stepOf(length int, symbol byte, ac bool) step {
	zeros, size := uint(symbol>>4), uint(symbol&15)
	switch {
	case !ac && zeros > 0:
		return 0
	case ac && size == 0 && zeros < 15:
		return newStep(uint(length), 0, endOfBlock)
	}
	return newStep(uint(length)+size, size, zeros+1)
}
