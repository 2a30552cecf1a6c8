package protocol

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// ToInt32 rounds x to the nearest number that fits.
func ToInt32(x float64) int32 { return int32(math.Round(geometry.Clamp(x, math.MaxInt32))) }

// CountsPerRadian is negative for a reversed joint.
func CountsPerRadian(j Joint) float64 {
	if j.Reverse {
		return -j.CountsPerTurn / (2 * math.Pi)
	}
	return j.CountsPerTurn / (2 * math.Pi)
}

// Angle turns an encoder's counts into the joint's position.
func Angle(j Joint, counts float64) float64 { return counts/CountsPerRadian(j) - j.Offset }

// Counts turns a joint's position into its encoder's counts.
func Counts(j Joint, angle float64) float64 { return (angle + j.Offset) * CountsPerRadian(j) }

// CRC16 continues a CRC over data, highest bit first.
func CRC16(polynomial, crc uint16, data []byte) uint16 {
	for _, b := range data {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ polynomial*(crc>>15)
		}
	}
	return crc
}
