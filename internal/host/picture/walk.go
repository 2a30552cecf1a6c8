package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

// This file follows a scan's Huffman codes without computing a pixel. A JPEG has no
// checksum, but one that lost or gained bytes seldom ends on its last block.

const (
	maxUnitBlocks = 10 // T.81, B.2.3
	// maxStray is how many bytes that mean nothing may follow the last block, as some webcams send.
	maxStray = 64
	// overrun is more than the bytes that one unit can read beyond the end.
	overrun = maxUnitBlocks*64*4 + 8
)

// walker holds the memory for walking one picture.
type walker struct {
	codes [2][4]code // for DC and AC, by number
	unit  []block    // the blocks of one minimum coded unit
	bits  []byte
}

type block struct{ dc, ac *code }

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (l *layout) walk() error {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	units, ok := w.prepare(l)
	if !ok {
		return errDamaged
	}
	rest := l.coded
	for interval := 0; units > 0; interval++ {
		count := units
		if l.restartEvery > 0 {
			count = min(units, l.restartEvery)
		}
		units -= count
		var restart byte
		rest, restart = w.unstuff(rest)
		if !w.holds(count) || units > 0 && restart != firstRestart+byte(interval%8) {
			return errDamaged
		}
	}
	if slices.ContainsFunc(rest, func(b byte) bool { return b != 0 && b != 0xFF }) {
		return errDamaged
	}
	return nil
}

// prepare builds the codes, and returns how many units the picture has.
func (w *walker) prepare(l *layout) (units int, ok bool) {
	if !readCodes(&w.codes, l.tables) {
		return 0, false
	}
	w.unit = w.unit[:0]
	widest, tallest := 1, 1
	for i := range len(l.channels) / 3 {
		across, down := int(l.channels[3*i+1]>>4), int(l.channels[3*i+1]&15)
		if len(l.channels) == 3 {
			across, down = 1, 1 // a lone channel is not interleaved
		}
		dc, ac := l.scan[2*i+1]>>4, l.scan[2*i+1]&15
		if l.scan[2*i] != l.channels[3*i] || max(dc, ac) > 3 || across*down == 0 || len(w.unit)+across*down > maxUnitBlocks {
			return 0, false
		}
		for range across * down {
			w.unit = append(w.unit, block{&w.codes[0][dc], &w.codes[1][ac]})
		}
		widest, tallest = max(widest, across), max(tallest, down)
	}
	return divideUp(l.width, 8*widest) * divideUp(l.height, 8*tallest), true
}

func divideUp(n, by int) int { return (n + by - 1) / by }

// unstuff copies coded bytes into bits, up to a restart marker, which it returns with what follows.
func (w *walker) unstuff(coded []byte) (rest []byte, restart byte) {
	w.bits = w.bits[:0]
	for {
		i := bytes.IndexByte(coded, 0xFF)
		if i < 0 {
			w.bits = append(w.bits, coded...)
			return nil, 0
		}
		w.bits = append(w.bits, coded[:i]...)
		coded = coded[i:]
		for len(coded) > 0 && coded[0] == 0xFF { // more than one is fill
			coded = coded[1:]
		}
		switch {
		case len(coded) == 0:
			return nil, 0
		case coded[0] != 0:
			return coded[1:], coded[0]
		}
		w.bits, coded = append(w.bits, 0xFF), coded[1:]
	}
}

// holds reports whether the bits are so many units, and no more.
func (w *walker) holds(units int) bool {
	end, filled := uint(8*len(w.bits)), uint(8*len(bytes.TrimRight(w.bits, "\x00")))
	w.bits = append(w.bits, make([]byte, overrun)...)
	var at uint
	for range units {
		if at = w.skipUnit(at); at > end {
			return false
		}
	}
	if filled > at+8*maxStray {
		return false
	}
	// What is left is not stray if it is whole units: damage made up others before them.
	for at+8 <= filled {
		if at = w.skipUnit(at); at <= filled && at+8 > filled {
			return false
		}
	}
	return true
}

// skipUnit returns the bit after the unit that starts at one, or a place beyond any end if it is no unit.
func (w *walker) skipUnit(at uint) uint {
	const invalid = 1 << 31
	bits := w.bits
	for _, b := range w.unit {
		ahead := binary.BigEndian.Uint64(bits[at>>3:]) << (at & 7)
		used := at & 7
		at -= used
		table := b.dc
		var filled uint // coefficients
		for filled < 64 {
			if used > 64-longestStep {
				at, used = at+used&^7, used&7
				ahead = binary.BigEndian.Uint64(bits[at>>3:]) << used
			}
			s := table.short[ahead>>(64-shortBits)]
			if s == 0 {
				if s = table.long(ahead); s == 0 {
					return invalid
				}
			}
			ahead <<= s & 63
			used += uint(s & 63)
			filled += uint(s >> 8)
			table = b.ac
		}
		if filled != 64 && filled < endOfBlock {
			return invalid
		}
		at += used
	}
	return at
}
