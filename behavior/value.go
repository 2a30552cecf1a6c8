package behavior

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// kind is the type of a value. The empty kind marks an expression whose mistake has been reported.
type kind string

const (
	kindBool   kind = "bool"
	kindInt    kind = "int"
	kindFloat  kind = "float"
	kindVec    kind = "vec3"
	kindEntity kind = "entity"
)

type vec3 = Position

// value holds any kind in the field of that name, with the other fields zero.
type value struct {
	Type   kind    `json:"type"`
	Bool   bool    `json:"bool,omitzero"`
	Int    int64   `json:"int,omitzero"`
	Float  float64 `json:"float,omitzero"`
	Vec3   vec3    `json:"vec3,omitzero"`
	Entity string  `json:"entity,omitzero"`
}

// add adds a value of the same kind, and reports whether the sum is in range.
func (v *value) add(w *value) (ok bool) {
	v.Int, ok = addInts(v.Int, w.Int)
	if w.Type == kindInt {
		return ok
	}
	v.Float += w.Float
	v.Vec3 = toVec3(v.Vec3.vector().Plus(w.Vec3.vector()))
	return isFinite(v.Float) && isFiniteVec(v.Vec3)
}

// carriedOver returns a value kept from before a restart or an edit, if it still suits the declaration.
func carriedOver(old, start *value) value {
	switch {
	case old.Type == start.Type:
		return *old
	case old.Type == kindInt && start.Type == kindFloat:
		return value{Type: kindFloat, Float: float64(old.Int)}
	}
	return *start
}

func addInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func isFiniteVec(v vec3) bool { return isFinite(v.X) && isFinite(v.Y) && isFinite(v.Z) }

// vector and toVec3 convert for package geometry, which does the arithmetic.
func (p Position) vector() geometry.Vector { return geometry.Vector{p.X, p.Y, p.Z} }

func toVec3(v geometry.Vector) vec3 { return vec3{v[0], v[1], v[2]} }

func distance(a, b vec3) float64 { return a.vector().Minus(b.vector()).Length() }
