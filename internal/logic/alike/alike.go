// Package alike reads a user's own components as a stock type whose fields they share.
// A config names them, and they may be written in any language.
package alike

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/jsonfield"
)

// Reader turns the values of one component into a T. The zero value is ready, and
// allocates only when it meets a new type.
type Reader[T any] struct {
	from   reflect.Type
	fields []fieldPair
	err    error
	value  T // here, and not on the stack, from which reflection would move it on every call
}

// fieldPair has the same field's place in the component and in T.
type fieldPair struct{ from, to []int }

// Check says why a component of that type cannot be read as a T, or returns nil.
// A field of T that is tagged as added may be missing.
func Check[T any](t reflect.Type) error {
	_, err := match(t, reflect.TypeFor[T]())
	return err
}

// Row returns one row of a table. It fails as Check does.
func (r *Reader[T]) Row(table engine.Table, row int) (T, error) {
	source := table.Value(row)
	if same, ok := reflect.TypeAssert[*T](source.Addr()); ok {
		return *same, nil
	}
	return r.read(table.Component().Name, source)
}

// Value returns a component's value that is in no table yet. It fails as Check does, and allocates.
func Value[T any](value any) (T, error) {
	return new(Reader[T]).read("it", reflect.Indirect(reflect.ValueOf(value)))
}

func (r *Reader[T]) read(name string, source reflect.Value) (T, error) {
	if source.Type() != r.from {
		*r = Reader[T]{from: source.Type()}
		if r.fields, r.err = match(r.from, reflect.TypeFor[T]()); r.err != nil {
			r.err = fmt.Errorf("%s %w", name, r.err)
		}
	}
	target := reflect.ValueOf(&r.value).Elem()
	for _, f := range r.fields {
		assign(target.FieldByIndex(f.to), source.FieldByIndex(f.from))
	}
	return r.value, r.err
}

func assign(to, from reflect.Value) {
	switch {
	case from.CanFloat():
		to.SetFloat(from.Float())
	case from.CanInt():
		to.SetFloat(float64(from.Int()))
	case from.CanUint():
		to.SetFloat(float64(from.Uint()))
	case from.Kind() == reflect.Bool:
		to.SetBool(from.Bool())
	default:
		to.SetString(from.String())
	}
}

func match(from, to reflect.Type) (pairs []fieldPair, err error) {
	for _, want := range jsonfield.Visible(to) {
		has, found := find(from, want.Name)
		switch {
		case found && sortOf(has.Type) == sortOf(want.Type):
			pairs = append(pairs, fieldPair{has.Index, want.Index})
		case found:
			return nil, fmt.Errorf("has a field %s that is %s: make it %s", has.Name, sortOf(has.Type), sortOf(want.Type))
		case want.Tag.Get("added") == "":
			return nil, fmt.Errorf("has no field %s: give it one that is %s", want.Name, sortOf(want.Type))
		}
	}
	return pairs, nil
}

// find also takes MaxSpeed and maxSpeed for max_speed, as a Go struct without tags and a TypeScript one spell it.
func find(t reflect.Type, name string) (jsonfield.Field, bool) {
	if f, ok := jsonfield.Find(t, name); ok {
		return f, true
	}
	for _, f := range jsonfield.Visible(t) {
		if strings.EqualFold(f.Name, strings.ReplaceAll(name, "_", "")) {
			return f, true
		}
	}
	return jsonfield.Field{}, false
}

func sortOf(t reflect.Type) string {
	switch v := reflect.Zero(t); {
	case v.CanFloat(), v.CanInt(), v.CanUint():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "a boolean"
	case t.Kind() == reflect.String:
		return "text"
	}
	return "a list or an object"
}
