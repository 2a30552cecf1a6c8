package dynamixel

import (
	"bytes"
	"encoding/binary"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

const (
	dxlHeader = "\xFF\xFF\xFD\x00"
	dxlEscape = "\xFF\xFF\xFD" // followed by a further FD wherever it is not a header
	dxlStatus = 0x55
	dxlAlert  = 0x80
)

var dxlFraming = servo.Framing{AppendFrame: dxlAppendFrame, Next: dxlNext, Wide: true, Overhead: 11}

func crcIBM(data []byte) uint16 { return protocol.CRC16(0x8005, 0, data) }

func dxlAppendFrame(dst []byte, id, instruction byte, params []byte) []byte {
	start := len(dst)
	dst = append(append(dst, dxlHeader...), id, 0, 0, instruction)
	for _, b := range params {
		dst = append(dst, b)
		if bytes.HasSuffix(dst[start+7:], []byte(dxlEscape)) {
			dst = append(dst, 0xFD)
		}
	}
	binary.LittleEndian.PutUint16(dst[start+5:], uint16(len(dst)-start-5))
	return binary.LittleEndian.AppendUint16(dst, crcIBM(dst[start:]))
}

func dxlNext(received, scratch []byte) (servo.Reply, []byte, bool) {
	for ; ; received = received[1:] {
		at := bytes.Index(received, []byte(dxlHeader))
		if at < 0 || len(received)-at < 11 {
			return servo.Reply{}, nil, false
		}
		received = received[at:]
		end := 7 + int(binary.LittleEndian.Uint16(received[5:]))
		if end < 11 || end > len(received) || received[7] != dxlStatus ||
			crcIBM(received[:end-2]) != binary.LittleEndian.Uint16(received[end-2:]) {
			continue
		}
		body, stuffed := scratch[:0], received[8:end-2]
		for i, b := range stuffed {
			if b != 0xFD || !bytes.HasSuffix(stuffed[:i], []byte(dxlEscape)) {
				body = append(body, b)
			}
		}
		return servo.Reply{ID: received[4], Status: body[0], Data: body[1:]}, received[end:], true
	}
}
