package jsonfield

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"
)

type (
	Inner struct {
		A int `json:"a"`
		B int `json:"b,omitempty"`
	}
	Labelled struct{ C int }
	promoted struct{ D int }
	outer    struct {
		First int `json:"first"`
		Inner
		Labelled `json:"labelled"`
		promoted
		Secret     int `json:"-"`
		unexported int
	}
)

var sample = outer{1, Inner{2, 3}, Labelled{4}, promoted{5}, 6, 7}

func TestNamesAreThoseOfEncodingJSON(t *testing.T) {
	text, err := json.Marshal(sample)
	var encoded map[string]any
	if err != nil || json.Unmarshal(text, &encoded) != nil {
		t.Fatal(err, text)
	}
	got := Names(reflect.TypeOf(sample))
	if want := slices.Sorted(maps.Keys(encoded)); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIndexAndOffsetLeadToTheSameField(t *testing.T) {
	v := reflect.ValueOf(&sample).Elem()
	var values []any
	for _, f := range All(v.Type()) {
		field := v.FieldByIndex(f.Index)
		if field.UnsafeAddr() != v.UnsafeAddr()+f.Offset {
			t.Errorf("%s is not at the offset %d", f.Name, f.Offset)
		}
		values = append(values, field.Interface())
	}
	if want := []any{1, 2, 3, Labelled{4}, 5, 6}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
}

func TestFindSeesNoHiddenField(t *testing.T) {
	for name, want := range map[string]bool{"b": true, "B": false, "Secret": false, "-": false, "unexported": false} {
		if _, found := Find(reflect.TypeOf(sample), name); found != want {
			t.Errorf("%s: found is %v", name, found)
		}
	}
}
