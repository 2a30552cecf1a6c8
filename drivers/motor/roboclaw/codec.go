package roboclaw

import (
	"bytes"
	"encoding/binary"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// RoboClaw commands. Each motion command for M1 is followed by the one for M2
// and the one for both.
const (
	clawSetTimeout  = 14
	clawTimeout     = 15
	clawVersion     = 21
	clawBattery     = 24
	clawDuty        = 32
	clawSpeed       = 35
	clawSpeedFor    = 44 // with an acceleration and a distance
	clawCurrents    = 49
	clawPID         = 55
	clawEncoders    = 78
	clawTemperature = 82
	clawStatus      = 90

	clawBoth       = 2
	clawAck        = 0xFF
	clawFullDuty   = 32767
	clawMaxVersion = 48
	clawEStop      = 1 // in the 32-bit status
)

var clawFlags = protocol.Flags{
	0: "e-stop", 1: "overheating", 2: "overheating at the second sensor", 3: "main battery high",
	4: "logic battery high", 5: "logic battery low", 6: "M1 driver fault", 7: "M2 driver fault",
	8: "M1 speed error", 9: "M2 speed error", 10: "M1 position error", 11: "M2 position error",
	12: "M1 current error", 13: "M2 current error", 14: "main battery low", 15: "main battery still high",
	16: "M1 overcurrent warning", 17: "M2 overcurrent warning", 18: "main battery high warning",
	19: "main battery low warning", 20: "temperature warning", 21: "temperature warning at the second sensor",
}

// clawStatusBits reads a status of either width into the 32-bit layout, less
// the bits that are only news, such as "boot".
func clawStatusBits(data []byte) uint32 {
	if len(data) == 4 {
		return binary.BigEndian.Uint32(data) & (1<<22 - 1)
	}
	old := uint32(binary.BigEndian.Uint16(data))
	return old>>2&0xFF | old&3<<16 | old>>10&0xF<<18
}

// clawIsFactoryPID reports whether a velocity PID is as shipped: P 1, I 0.5, D 0.25 and QPPS 44000.
func clawIsFactoryPID(data []byte) bool {
	for i, shipped := range []uint32{0x10000, 0x8000, 0x4000, 44000} {
		if binary.BigEndian.Uint32(data[4*i:]) != shipped {
			return false
		}
	}
	return true
}

func crcCCITT(crc uint16, data []byte) uint16 { return protocol.CRC16(0x1021, crc, data) }

// clawSeal ends a write with its CRC.
func clawSeal(packet []byte) []byte {
	return binary.BigEndian.AppendUint16(packet, crcCCITT(0, packet))
}

// clawFind returns the data of the reply to a read. Replies have no header, so
// only the CRC, which covers the request too, tells one from noise.
func clawFind(request, received []byte, size int) ([]byte, bool) {
	seed := crcCCITT(0, request)
	for ; len(received) >= size+2; received = received[1:] {
		if crcCCITT(seed, received[:size]) == binary.BigEndian.Uint16(received[size:]) {
			return received[:size], true
		}
	}
	return nil, false
}

func clawFindVersion(request, received []byte) (string, bool) {
	seed := crcCCITT(0, request)
	for end := 2; end+2 <= len(received); end++ {
		if !bytes.HasSuffix(received[:end], []byte("\n\x00")) {
			continue
		}
		for start := max(end-clawMaxVersion, 0); start < end-2; start++ {
			if crcCCITT(seed, received[start:end]) == binary.BigEndian.Uint16(received[end:]) {
				return string(received[start : end-2]), true
			}
		}
	}
	return "", false
}

func clawAcked(received []byte) bool { return bytes.HasSuffix(received, []byte{clawAck}) }
