package picture

const (
	shortBits   = 10      // codes up to this long are found by one look-up
	longestStep = 16 + 15 // a code and the value after it, in bits
	endOfBlock  = 128     // as a count of coefficients: more than any run reaches
)

// step is what one code does. Its low byte is the bits that the code and its value
// take, and its high byte the coefficients that it fills. Zero is no code.
type step uint16

// code is one Huffman table.
type code struct {
	short [1 << shortBits]step
	// For each length: the first code beyond those of that length, and what to add to a code for its place in steps.
	limit, offset [17]int
	steps         [256]step
}

func (c *code) long(ahead uint64) step {
	for length := shortBits + 1; length <= 16; length++ {
		if value := int(ahead >> (64 - length)); value < c.limit[length] {
			return c.steps[uint8(value+c.offset[length])]
		}
	}
	return 0
}

// readCodes fills in the tables that the segments define, and empties the rest.
func readCodes(codes *[2][4]code, segments [][]byte) bool {
	*codes = [2][4]code{}
	for _, body := range segments {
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
					c.short[value<<spare+i] = c.steps[used]
				}
			}
			used++
			value++
		}
		c.limit[length] = value
	}
	return used, true
}

func stepOf(length int, symbol byte, ac bool) step {
	zeros, size := step(symbol>>4), step(symbol&15)
	switch {
	case !ac && zeros > 0:
		return 0
	case ac && size == 0 && zeros < 15:
		return endOfBlock<<8 | step(length)
	}
	return (zeros+1)<<8 | (step(length) + size)
}
