package emulate

import (
	"bytes"
	"slices"
	"time"
)

// Receive implements SerialDevice.
func (f *Feetech) Receive(now time.Duration, request []byte) (reply []byte) {
	f.Advance(now)
	f.hear(now, request)
	for len(f.heard) >= 6 {
		h := f.heard
		if h[0] != 0xFF || h[1] != 0xFF || h[2] == 0xFF || h[3] < 2 {
			f.heard = h[1:]
			continue
		}
		size := int(h[3]) + 4
		if len(h) < size {
			break
		}
		if f.heard = h[size:]; byteSum(h[2:size]) == 0xFF && (h[2] == f.id() || h[2] == 0xFE) {
			reply = append(reply, f.answer(h[2] == 0xFE, h[4], h[5:size-1])...)
		}
	}
	return reply
}

func (f *Feetech) answer(toAll bool, instruction byte, params []byte) []byte {
	id := f.id()
	f.place = 0
	switch {
	case instruction == 0x01:
		return f.status(id, nil)
	case instruction == 0x0A && !f.isAX12():
		if f.forgetTurns(); !toAll && f.table[stsReplyLevel] != 0 {
			return f.status(id, nil)
		}
	case len(params) < 2:
	case instruction == 0x02 && !toAll && f.isAX12() && int(params[0])+int(params[1]) > axTableEnd:
		return f.status(id, nil)
	case instruction == 0x02 && !toAll:
		return f.status(id, f.read(int(params[0]), int(params[1])))
	case instruction == 0x03:
		if f.write(int(params[0]), params[1:]); !toAll && f.table[stsReplyLevel] != 0 {
			return f.status(id, nil)
		}
	case instruction == 0x82 && !f.isAX12() && !f.isSCS():
		if f.place = bytes.IndexByte(params[2:], id); f.place >= 0 {
			return f.status(id, f.read(int(params[0]), int(params[1])))
		}
	case instruction == 0x83:
		if data, ok := syncEntry(params[2:], id, int(params[1])); ok {
			f.write(int(params[0]), data)
		}
	}
	return nil
}

func (f *Feetech) status(id byte, data []byte) []byte {
	packet := slices.Concat([]byte{0xFF, 0xFF, id, byte(len(data) + 2), f.table[stsStatus]}, data)
	return append(packet, 0xFF-byteSum(packet[2:]))
}

func byteSum(data []byte) (sum byte) {
	for _, b := range data {
		sum += b
	}
	return sum
}
