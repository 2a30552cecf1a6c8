package behavior

import "math"

var (
	overflow     = &fault{message: "the result overflows"}
	divideByZero = &fault{message: "division by zero"}
	undefined    = &fault{message: "the result is undefined, as the square root of a negative number is"}
)

// operators are tried in order, so ints come before floats and entities before vectors.
var operators = map[string][]overload{
	"!":  {unary(func(_ *frame, a bool) bool { return !a })},
	"&&": {logical(false)},
	"||": {logical(true)},
	"?:": {choice[bool](), choice[int64](), choice[float64](), choice[string](), choice[vec3]()},
	"??": {fallback[bool](), fallback[int64](), fallback[float64](), fallback[string](), fallback[vec3]()},
	"==": {equal[bool](true), equal[int64](true), equal[float64](true), equal[string](true), equal[vec3](true)},
	"!=": {equal[bool](false), equal[int64](false), equal[float64](false), equal[string](false), equal[vec3](false)},
	"<":  {binary(func(_ *frame, a, b int64) bool { return a < b }), binary(func(_ *frame, a, b float64) bool { return a < b })},
	"<=": {binary(func(_ *frame, a, b int64) bool { return a <= b }), binary(func(_ *frame, a, b float64) bool { return a <= b })},
	">":  {binary(func(_ *frame, a, b int64) bool { return a > b }), binary(func(_ *frame, a, b float64) bool { return a > b })},
	">=": {binary(func(_ *frame, a, b int64) bool { return a >= b }), binary(func(_ *frame, a, b float64) bool { return a >= b })},
	"+": {
		binary(func(f *frame, a, b int64) int64 { return f.inRange(addInts(a, b)) }),
		binary(func(f *frame, a, b float64) float64 { return f.finite(a + b) }),
		binary(func(f *frame, a, b vec3) vec3 { return f.finiteVec(toVec3(a.vector().Plus(b.vector()))) }),
		unary(func(_ *frame, a int64) int64 { return a }),
		unary(func(_ *frame, a float64) float64 { return a }),
	},
	"-": {
		binary(func(f *frame, a, b int64) int64 { return f.inRange(a-b, (a-b < a) == (b > 0)) }),
		binary(func(f *frame, a, b float64) float64 { return f.finite(a - b) }),
		binary(func(f *frame, a, b vec3) vec3 { return f.finiteVec(toVec3(a.vector().Minus(b.vector()))) }),
		unary(func(f *frame, a int64) int64 { return f.inRange(-a, a != math.MinInt64) }),
		unary(func(_ *frame, a float64) float64 { return -a }),
		unary(func(_ *frame, a vec3) vec3 { return vec3{-a.X, -a.Y, -a.Z} }),
	},
	"*": {
		binary(func(f *frame, a, b int64) int64 {
			return f.inRange(a*b, b == 0 || a*b/b == a && (a != math.MinInt64 || b != -1))
		}),
		binary(func(f *frame, a, b float64) float64 { return f.finite(float64(a * b)) }),
		binary(func(f *frame, v vec3, k float64) vec3 { return f.finiteVec(toVec3(v.vector().Times(k))) }),
		binary(func(f *frame, k float64, v vec3) vec3 { return f.finiteVec(toVec3(v.vector().Times(k))) }),
	},
	"/": {binary(divide), binary(divideVec)},
	"%": {
		binary(func(f *frame, a, b int64) int64 {
			if b == 0 {
				f.fail(divideByZero)
				return 0
			}
			return a % b
		}),
		binary(func(f *frame, a, b float64) float64 {
			if b == 0 {
				f.fail(divideByZero)
				return 0
			}
			return math.Mod(a, b)
		}),
	},
}

func divide(f *frame, a, b float64) float64 {
	if b == 0 {
		f.fail(divideByZero)
		return 0
	}
	return f.finite(a / b)
}

func divideVec(f *frame, v vec3, k float64) vec3 {
	return vec3{divide(f, v.X, k), divide(f, v.Y, k), divide(f, v.Z, k)}
}

func equal[T comparable](want bool) overload {
	return binary(func(_ *frame, a, b T) bool { return (a == b) == want })
}

// logical does not evaluate its right side when the left one decides the result.
func logical(decides bool) overload {
	return overload{[]kind{kindBool, kindBool}, func(args []expr) expr {
		a, b := as[bool](args[0]), as[bool](args[1])
		if decides {
			return computed(func(f *frame) bool { return a(f) || b(f) })
		}
		return computed(func(f *frame) bool { return a(f) && b(f) })
	}}
}

func choice[T any]() overload {
	return overload{[]kind{kindBool, kindOf[T](), kindOf[T]()}, func(args []expr) expr {
		condition, a, b := as[bool](args[0]), as[T](args[1]), as[T](args[2])
		return computed(func(f *frame) T {
			if condition(f) {
				return a(f)
			}
			return b(f)
		})
	}}
}

// fallback is the operator ??. It gives its right side if the left lacks a value, and
// hides no other fault.
func fallback[T any]() overload {
	return overload{[]kind{kindOf[T](), kindOf[T]()}, func(args []expr) expr {
		a, b := as[T](args[0]), as[T](args[1])
		return computed(func(f *frame) T {
			earlier := f.fault
			v := a(f)
			if earlier != nil || f.fault == nil || !f.fault.missing {
				return v
			}
			f.fault = nil
			return b(f)
		})
	}}
}
