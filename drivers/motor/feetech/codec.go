package feetech

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// stsFraming has a pause after each write: the firmware acts once a millisecond,
// and only on the latest write, though the registers keep them all.
var stsFraming = servo.Framing{AppendFrame: stsAppendFrame, Next: stsNext, Overhead: 6, Settle: 2 * time.Millisecond}

func stsChecksum(data []byte) (sum byte) {
	for _, b := range data {
		sum += b
	}
	return ^sum
}

func stsAppendFrame(dst []byte, id, instruction byte, params []byte) []byte {
	start := len(dst)
	dst = append(append(dst, 0xFF, 0xFF, id, byte(len(params)+2), instruction), params...)
	return append(dst, stsChecksum(dst[start+2:]))
}

func stsNext(received, _ []byte) (servo.Reply, []byte, bool) {
	for ; len(received) >= 6; received = received[1:] {
		end := 4 + int(received[3])
		if received[0] == 0xFF && received[1] == 0xFF && received[2] < servo.Broadcast &&
			end >= 6 && end <= len(received) && stsChecksum(received[2:end-1]) == received[end-1] {
			return servo.Reply{ID: received[2], Status: received[4], Data: received[5 : end-1]}, received[end:], true
		}
	}
	return servo.Reply{}, nil, false
}

// toSigned encodes a number as a magnitude with its sign in the given bit.
func toSigned(v int32, bit int) uint16 {
	if v < 0 {
		return uint16(min(-int64(v), 1<<bit-1)) | 1<<bit
	}
	return uint16(min(v, 1<<bit-1))
}

func fromSigned(raw uint16, bit int) int32 {
	magnitude := int32(raw & (1<<bit - 1))
	if raw>>bit&1 != 0 {
		return -magnitude
	}
	return magnitude
}
