package behavior

import (
	"math"

	"github.com/cognet-robot/cognet/portable"
)

var emptyRange = &fault{message: "clamp's lower limit is above its upper one"}

// functions give the same bits on every processor, so that a recording replays anywhere.
var functions = map[string][]overload{
	"abs": {unary(func(f *frame, a int64) int64 { return f.inRange(max(a, -a), a != math.MinInt64) }), real1(math.Abs)},
	"sign": {
		unary(func(_ *frame, a int64) int64 { return max(-1, min(a, 1)) }),
		real1(func(a float64) float64 {
			if a == 0 {
				return 0
			}
			return math.Copysign(1, a)
		}),
	},
	"min":   {binary(func(_ *frame, a, b int64) int64 { return min(a, b) }), real2(func(a, b float64) float64 { return min(a, b) })},
	"max":   {binary(func(_ *frame, a, b int64) int64 { return max(a, b) }), real2(func(a, b float64) float64 { return max(a, b) })},
	"clamp": {ternary(clamp[int64]), ternary(clamp[float64])},
	"lerp":  {ternary(func(f *frame, a, b, t float64) float64 { return f.finite(a + float64((b-a)*t)) })},

	"int":   rounding(math.Trunc),
	"floor": rounding(math.Floor),
	"ceil":  rounding(math.Ceil),
	"round": rounding(math.Round),
	"float": {real1(func(a float64) float64 { return a })},

	"sqrt":  {real1(math.Sqrt)},
	"pow":   {real2(portable.Pow)},
	"exp":   {real1(portable.Exp)},
	"log":   {real1(portable.Log)},
	"hypot": {real2(portable.Hypot)},

	"sin":     {real1(portable.Sin)},
	"cos":     {real1(portable.Cos)},
	"tan":     {real1(portable.Tan)},
	"asin":    {real1(portable.Asin)},
	"acos":    {real1(portable.Acos)},
	"atan":    {real1(portable.Atan)},
	"atan2":   {real2(portable.Atan2)},
	"wrap":    {real1(func(a float64) float64 { return math.Remainder(a, 2*math.Pi) })},
	"radians": {real1(func(a float64) float64 { return float64(a * (math.Pi / 180)) })},
	"degrees": {real1(func(a float64) float64 { return float64(a * (180 / math.Pi)) })},

	"vec3": {
		ternary(func(_ *frame, x, y, z float64) vec3 { return vec3{x, y, z} }),
		binary(func(_ *frame, x, y float64) vec3 { return vec3{X: x, Y: y} }),
	},
	"position":  {unary(func(_ *frame, v vec3) vec3 { return v })},
	"length":    {unary(func(f *frame, v vec3) float64 { return f.finite(v.vector().Length()) })},
	"distance":  {binary(func(f *frame, a, b vec3) float64 { return f.finite(distance(a, b)) })},
	"dot":       {binary(func(f *frame, a, b vec3) float64 { return f.finite(a.vector().Dot(b.vector())) })},
	"cross":     {binary(func(f *frame, a, b vec3) vec3 { return f.finiteVec(toVec3(a.vector().Cross(b.vector()))) })},
	"normalize": {unary(func(f *frame, v vec3) vec3 { return divideVec(f, v, f.finite(v.vector().Length())) })},
}

func real1(fn func(float64) float64) overload {
	return unary(func(f *frame, a float64) float64 { return f.finite(fn(a)) })
}

func real2(fn func(a, b float64) float64) overload {
	return binary(func(f *frame, a, b float64) float64 { return f.finite(fn(a, b)) })
}

func rounding(round func(float64) float64) []overload {
	return []overload{
		unary(func(_ *frame, a int64) int64 { return a }),
		unary(func(f *frame, a float64) int64 { return f.whole(round(a)) }),
	}
}

func clamp[T int64 | float64](f *frame, x, low, high T) T {
	if low > high {
		f.fail(emptyRange)
	}
	return max(low, min(x, high))
}
