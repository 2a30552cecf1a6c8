package geometry

import "math"

// Wrap returns the same direction as an angle, from -π to π.
func Wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

// Clamp keeps x between -limit and limit. NaN stays NaN.
func Clamp(x, limit float64) float64 { return max(-limit, min(limit, x)) }

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
