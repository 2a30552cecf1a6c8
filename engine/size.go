package engine

import (
	"reflect"
	"unsafe"
)

// Size is about how many bytes the journal keeps alive: its own memory, which a
// Reset keeps, and the strings, slices and maps that its events refer to. One
// that a write only repeats from the entity's last value is not counted again.
func (j *Journal) Size() int {
	return j.referred + j.valueRoom + roomOf(j.log) + roomOf(j.targets) + roomOf(j.events) + roomOf(j.columns)
}

// Size is about how many bytes the snapshot keeps alive, with those that it
// shares with the world.
func (s *Snapshot) Size() int { return referredSize(reflect.ValueOf(s)) }

func roomOf[T any](s []T) int { return cap(s) * int(unsafe.Sizeof(s[0])) }

// referredSize adds up the memory that a value refers to, apart from its own
// bytes. What it refers to twice counts twice. It allocates only for a map.
func referredSize(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Slice:
		return v.Cap()*int(v.Type().Elem().Size()) + referredByElements(v)
	case reflect.Array:
		return referredByElements(v)
	case reflect.Struct:
		for i := range v.NumField() {
			size += referredSize(v.Field(i))
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			size += wholeSize(entries.Key()) + wholeSize(entries.Value())
		}
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && v.Type() != reflect.TypeFor[reflect.Type]() { // a type is never freed
			return wholeSize(v.Elem())
		}
	}
	return size
}

func wholeSize(v reflect.Value) int { return int(v.Type().Size()) + referredSize(v) }

func referredByElements(list reflect.Value) (size int) {
	if !canRefer(list.Type().Elem()) {
		return 0
	}
	for i := range list.Len() {
		size += referredSize(list.Index(i))
	}
	return size
}

// canRefer is false for a type that holds only numbers and booleans.
func canRefer(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return true
	case reflect.Array:
		return canRefer(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if canRefer(t.Field(i).Type) {
				return true
			}
		}
	}
	return false
}

// newlyReferredSize is referredSize for a component's value, without the strings
// and slices that it shares with the value that it replaces. Otherwise a large
// map that is written again with a new timestamp would count in every tick.
func newlyReferredSize(v, old reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			size += newlyReferredSize(v.Field(i), old.Field(i))
		}
		return size
	case reflect.String, reflect.Slice:
		if v.UnsafePointer() == old.UnsafePointer() && v.Len() == old.Len() {
			return 0
		}
	}
	return referredSize(v)
}
