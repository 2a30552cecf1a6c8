package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

// This file follows a scan's Huffman codes. A JPEG has no checksum, but one that lost or
// gained bytes seldom ends on its last block. On the way it can hand the first
// coefficients of each block to a canvas, which makes a small picture of them.

const (
	blockSize     = 64 // coefficients
	maxUnitBlocks = 10 // T.81, B.2.3
	// maxStray is how many bytes that mean nothing may follow the last block, as some webcams send.
	maxStray = 64
	// overrun is more than the bytes that one unit can read beyond the end.
	overrun = maxUnitBlocks*blockSize*4 + 16
	// invalid is a place in the bits that is beyond any end.
	invalid = 1 << 31
)

// walker holds the memory for walking one picture.
type walker struct {
	codes  [2][4]code // for DC and AC, by number
	tables []byte     // what they were made from; most cameras never change it
	unit   []block    // the blocks of one minimum coded unit
	bits   []byte
	canvas canvas
}

// block is one of a unit's, with what was last read of it.
type block struct {
	dc, ac  *code
	channel int
	x, y    int  // its place among the unit's blocks of that channel
	wanted  uint // how many of its first coefficients are read; the rest are passed over

	change int32 // of its mean, from the channel's block before
	terms  [blockSize]term
	count  uint // of the terms
}

// term is an AC coefficient, and its place in the zigzag order.
type term struct {
	place uint8
	value int16
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (l *layout) walk() error {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	if !w.prepare(l) {
		return errDamaged
	}
	return w.walk(l, nil)
}

// walk follows a prepared scan to its end. The canvas may be nil.
func (w *walker) walk(l *layout, onto *canvas) error {
	across, down := l.units()
	rest := l.coded
	for units, interval := across*down, 0; units > 0; interval++ {
		count := units
		if l.restartEvery > 0 {
			count = min(units, l.restartEvery)
		}
		units -= count
		var restart byte
		rest, restart = w.unstuff(rest)
		if !w.holds(count, onto) || units > 0 && restart != firstRestart+byte(interval%8) {
			return errDamaged
		}
	}
	if slices.ContainsFunc(rest, func(b byte) bool { return b != 0 && b != 0xFF }) {
		return errDamaged
	}
	return nil
}

// prepare builds the codes and lists a unit's blocks. It reports whether the headers make sense.
func (w *walker) prepare(l *layout) bool {
	if tables := bytes.Join(l.tables, nil); !bytes.Equal(tables, w.tables) {
		if w.tables = nil; !readCodes(&w.codes, tables) {
			return false
		}
		w.tables = tables
	}
	w.unit = w.unit[:0]
	for i := range len(l.channels) / 3 {
		across, down := l.sampling(i)
		dc, ac := l.scan[2*i+1]>>4, l.scan[2*i+1]&15
		if l.scan[2*i] != l.channels[3*i] || max(dc, ac) > 3 || across*down == 0 || len(w.unit)+across*down > maxUnitBlocks {
			return false
		}
		for n := range across * down {
			w.unit = append(w.unit, block{dc: &w.codes[0][dc], ac: &w.codes[1][ac], channel: i, x: n % across, y: n / across})
		}
	}
	return true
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

// holds reports whether the bits are so many units, and no more. It paints them if there is a canvas.
func (w *walker) holds(units int, onto *canvas) bool {
	end, filled := uint(8*len(w.bits)), uint(8*len(bytes.TrimRight(w.bits, "\x00")))
	w.bits = append(w.bits, make([]byte, overrun)...)
	if onto != nil {
		onto.restart()
	}
	var at uint
	for range units {
		if at = w.readUnit(at); at > end {
			return false
		}
		if onto != nil {
			onto.paint(w.unit)
		}
	}
	if filled > at+8*maxStray {
		return false
	}
	// What is left is not stray if it is whole units: damage made up others before them.
	for at+8 <= filled {
		if at = w.readUnit(at); at <= filled && at+8 > filled {
			return false
		}
	}
	return true
}

// readUnit returns the bit after the unit that starts at one, or invalid if it is no unit.
func (w *walker) readUnit(at uint) uint {
	for i := 0; i < len(w.unit) && at != invalid; i++ {
		at = w.unit[i].read(w.bits, at)
	}
	return at
}

// read is readUnit for one block. Nearly all of a picture's time is spent here.
func (b *block) read(bits []byte, at uint) uint {
	ahead := bitsAt(bits, at)
	s := b.dc.next(ahead)
	if s == 0 {
		return invalid
	}
	b.change = s.value(ahead)
	at, ahead = at+s.bits(), ahead<<s.bits()

	// After any one step, enough bits are left ahead to look up the next code. So that
	// look-up need not wait for the load, which is needed only for the value and what follows.
	ac, filled, count := b.ac, uint(1), uint(0)
	for filled < b.wanted {
		if s = ac.next(ahead); s == 0 {
			return invalid
		}
		ahead = bitsAt(bits, at)
		filled += s.fills()
		b.terms[count%blockSize] = term{uint8(filled - 1), int16(s.value(ahead))}
		count++
		at, ahead = at+s.bits(), ahead<<s.bits()
	}
	b.count = count
	for filled < blockSize {
		s = ac.strides[ahead>>(64-shortBits)]
		if s == 0 || filled+s.fills()%endOfBlock >= blockSize { // a block that is full has no code for its end
			if s = ac.next(ahead); s == 0 {
				return invalid
			}
		}
		filled += s.fills()
		at, ahead = at+s.bits(), bitsAt(bits, at)<<s.bits()
	}
	if filled != blockSize && filled < endOfBlock {
		return invalid
	}
	return at
}

// bitsAt returns at least 57 bits, from the top down.
func bitsAt(bits []byte, at uint) uint64 {
	return binary.BigEndian.Uint64(bits[at>>3:at>>3+8:at>>3+8]) << (at & 7)
}
