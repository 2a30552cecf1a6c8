package feetech

import (
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// The control table of the STS series. Below stsTorque it is EEPROM, and a
// write there outlasts the power only while stsLock is zero.
const (
	stsModel        = 3
	stsID           = 5
	stsMinPosition  = 9
	stsMaxPosition  = 11
	stsMaxTorque    = 16
	stsPhase        = 18
	stsMode         = 33
	stsTorque       = 40
	stsAcceleration = 41
	stsGoalPosition = 42
	stsGoalPWM      = 44
	stsGoalSpeed    = 46
	stsTorqueLimit  = 48
	stsLock         = 55
	stsPosition     = 56
	stsSpeed        = 58
	stsVoltage      = 62
	stsTemperature  = 63
	stsCurrent      = 69

	stsTableSize = stsCurrent + 2
	stsStateSize = stsTableSize - stsTorque

	stsFineSpeed    = 1 << 2 // in stsPhase: speeds are in counts/s, not fifties
	sts3215         = 777    // in stsModel
	sts3215TopSpeed = 3400   // counts/s: the 50 rpm that it is rated for without a load
	stsFullPWM      = 1000
	stsAmpUnit      = 0.0065
	// stsOurAcceleration is the highest that is not the power-on value, so it shows a restart.
	stsOurAcceleration = 254
)

var stsModes = map[protocol.Mode]byte{protocol.Position: 0, protocol.Velocity: 1, protocol.Duty: 2}

var stsFlags = protocol.Flags{0: "input voltage", 1: "encoder fault", 2: "overheating", 3: "overcurrent", 5: "overload"}

var stsFraming = servo.Framing{AppendFrame: stsAppendFrame, Next: stsNext, Overhead: 6}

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
