package tuning

import (
	"reflect"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// unshare gives a shallow copy of a system's settings lists, maps and sections of its own. A Check
// that writes into one then cannot reach the running system, a run in flight or another robot.
// What is not plain data, such as a client that main put there, stays shared.
func unshare(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth > 2*maxDepth: // a pointer takes a step of its own
	case kind == reflect.Struct:
		for _, f := range yamlfile.Fields(v.Type()) {
			unshare(v.FieldByIndex(f.Index), depth+1)
		}
	case kind == reflect.Array && isData(v):
		for _, item := range v.Seq2() {
			unshare(item, depth+1)
		}
	case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map, v.IsNil(), !isData(v):
	case kind == reflect.Pointer:
		v.Set(unshared(v.Elem(), depth+1).Addr().Convert(v.Type()))
	case kind == reflect.Slice:
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			own.Index(i).Set(unshared(v.Index(i), depth+1))
		}
		v.Set(own)
	default:
		own := reflect.MakeMap(v.Type())
		for key, item := range v.Seq2() {
			own.SetMapIndex(key, unshared(item, depth+1))
		}
		v.Set(own)
	}
}

func unshared(v reflect.Value, depth int) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	unshare(own, depth)
	return own
}

// isData reports whether a value is small, and all of it is settings.
func isData(v reflect.Value) bool {
	if !isPlain(v.Type(), 0) {
		return false
	}
	_, ok := encode(v)
	return ok
}

func isPlain(t reflect.Type, depth int) bool {
	switch kind := t.Kind(); {
	case depth > 2*maxDepth:
		return false
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		return isPlain(t.Elem(), depth+1)
	case kind == reflect.Struct:
		for f := range t.Fields() {
			if !f.IsExported() || f.Tag.Get("yaml") == "-" || !isPlain(f.Type, depth+1) {
				return false
			}
		}
		return true
	}
	return typeOf(t) != ""
}
