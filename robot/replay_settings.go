package robot

import (
	"fmt"
	"reflect"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// sameSettings reports whether two configs give each key the same value, written or by default.
func sameSettings(a, b *Config) bool {
	x, y := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for i := range x.NumField() {
		if x.Type().Field(i).IsExported() && !builtAlike(x.Field(i), y.Field(i), map[[2]uintptr]bool{}) {
			return false
		}
	}
	return true
}

// builtAlike is reflect.DeepEqual for things that were built twice: functions are alike
// if their code is, NaN is like NaN, and it does not matter where YAML was written.
// Seen holds the pairs of pointers that have been followed.
func builtAlike(a, b reflect.Value, seen map[[2]uintptr]bool) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	all := func(n int, at func(reflect.Value, int) reflect.Value) bool {
		for i := range n {
			if !builtAlike(at(a, i), at(b, i), seen) {
				return false
			}
		}
		return true
	}
	switch a.Kind() {
	case reflect.Pointer:
		pair := [2]uintptr{a.Pointer(), b.Pointer()}
		if pair[0] == pair[1] || seen[pair] {
			return true
		}
		seen[pair] = true
		if a.Type() == reflect.TypeFor[*yamlfile.Node]() && a.CanInterface() && !a.IsNil() && !b.IsNil() {
			return reflect.DeepEqual(a.Interface().(*yamlfile.Node).Any(), b.Interface().(*yamlfile.Node).Any())
		}
		return builtAlike(a.Elem(), b.Elem(), seen)
	case reflect.Interface:
		return builtAlike(a.Elem(), b.Elem(), seen)
	case reflect.Struct:
		return all(a.NumField(), reflect.Value.Field)
	case reflect.Slice, reflect.Array:
		return a.Len() == b.Len() && all(a.Len(), reflect.Value.Index)
	case reflect.Map:
		keys := a.MapKeys()
		return a.Len() == b.Len() && all(len(keys), func(v reflect.Value, i int) reflect.Value { return v.MapIndex(keys[i]) })
	case reflect.Func:
		return a.Pointer() == b.Pointer()
	case reflect.Chan:
		return true
	}
	return fmt.Sprint(a) == fmt.Sprint(b)
}
