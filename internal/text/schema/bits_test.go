package schema_test

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/text/schema"
)

func TestBitsAreEqualWhereExactJSONIs(t *testing.T) {
	values := []sample{
		{}, {Speed: math.Copysign(0, -1)}, {Speed: math.NaN()}, {Speed: -math.NaN()}, {On: true}, {Mode: "a"}, {Note: "a"},
		{Count: 1}, {Big: -1}, {Huge: 1}, {At: point{Y: 1}}, {Pair: [2]int16{0, 1}}, {Pair: [2]int16{1, 0}},
		{Path: []point{}}, {Path: []point{{}}}, {Raw: make([]byte, 16)}, {Raw: []byte{0}}, {Raw: []byte{1}}, {Hidden: 1},
	}
	for _, a := range values {
		for _, b := range values {
			same := bytes.Equal(codec.Append(nil, value(&a), schema.Exact), codec.Append(nil, value(&b), schema.Exact))
			if bytes.Equal(codec.AppendBits(nil, value(&a)), codec.AppendBits(nil, value(&b))) != same {
				t.Errorf("%+v and %+v: equal as JSON is %v, but not as bits", a, b, same)
			}
		}
	}
}

func TestFoxglovesSchemaLeavesOutListsOfLists(t *testing.T) {
	type grid struct {
		Cells  [2][2]float64 `json:"cells" required:"true"`
		Photos [][]byte      `json:"photos"`
		Row    []float64     `json:"row"`
	}
	type nested struct {
		Grids []grid `json:"grids"`
	}
	described := schema.Of(reflect.TypeFor[nested]())
	flat, whole := described.FoxgloveSchema("nested"), described.Schema("nested")
	for name, kept := range map[string]bool{"cells": false, "photos": false, "row": true} {
		if !json.Valid(flat) || strings.Contains(string(flat), name) != kept || !strings.Contains(string(whole), name) {
			t.Errorf("%s: kept should be %v in %s, and always in %s", name, kept, flat, whole)
		}
	}
}
