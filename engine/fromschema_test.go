package engine_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

func ExampleComponentFromSchema() {
	c, err := engine.ComponentFromSchema("lidar/scan", []byte(`{"type": "object", "properties": {
		"first_angle": {"type": "number", "unit": "rad"},
		"ranges": {"type": "array", "items": {"type": "number", "format": "float32", "unit": "m"}}
	}}`))
	if err != nil {
		panic(err)
	}
	for field := range c.Type.Fields() {
		fmt.Println(field.Name, field.Type, field.Tag)
	}
	// Output:
	// FirstAngle float64 json:"first_angle" unit:"rad"
	// Ranges []float32 json:"ranges" unit:"m"
}

type everyKind struct {
	Zulu  bool       `json:"zulu" required:"true" doc:"Comes \"first\"."`
	Mode  string     `json:"mode" enum:"slow,fast"`
	Gear  int8       `json:"gear" enum:"-1,1"`
	Count uint64     `json:"count"`
	Level float32    `json:"level" min:"-0.5" max:"2" unit:"m/s²"`
	Blob  []byte     `json:"blob"`
	Key   [4]uint8   `json:"key"`
	Grid  [][2]int16 `json:"grid" min:"1"`
	Parts []struct {
		Name string `json:"name"`
	} `json:"parts"`
}

func TestSchemaOfAGoTypeBuildsTheSameType(t *testing.T) {
	original := reflect.TypeFor[everyKind]()
	want := schema.Of(original).Schema("a/b")
	c, err := engine.ComponentFromSchema("a/b", want)
	if err != nil {
		t.Fatal(err)
	}
	if !c.Type.ConvertibleTo(original) {
		t.Errorf("built %v", c.Type)
	}
	if got := schema.Of(c.Type).Schema("a/b"); string(got) != string(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func schemaWithField(field string) string {
	return `{"type":"object","properties":{"f":` + field + `}}`
}

func fixedArrayOf(items string) string {
	return `{"type":"array","minItems":9000,"maxItems":9000,"items":` + items + `}`
}

var refusedSchemas = map[string]string{
	`[]`:                                 "must be a JSON object",
	`{"type":"number"}`:                  "a component is an object",
	`{"type":"object","properties":[1]}`: `"properties" must be an object`,
	`{"type":"object","required":["x"]}`: `requires the field "x"`,

	`{"type":"object","properties":{"a,b":{"type":"string"}}}`:                     "without a comma",
	`{"type":"object","properties":{"a":{"type":"string"},"a":{"type":"string"}}}`: "given once",

	schemaWithField(`{}`):                                                      `a/b.f: its "type" must be`,
	schemaWithField(`{"type":["number","null"]}`):                              `a/b.f: the keyword "type" cannot be this array`,
	schemaWithField(`{"$ref":"#"}`):                                            `"$ref" is not supported`,
	schemaWithField(`{"type":"object","additionalProperties":{}}`):             "a map has no fixed order",
	schemaWithField(`{"type":"array"}`):                                        "a/b.f[]: its schema must be",
	schemaWithField(`{"type":"array","maxItems":2,"items":{"type":"string"}}`): "the same value",
	schemaWithField(`{"type":"string","enum":["a,b"]}`):                        "each choice",
	schemaWithField(`{"type":"string","enum":[null]}`):                         "each choice",
	schemaWithField(fixedArrayOf(`{"type":"number"}`)):                         "over the limit of 65536 bytes",
	schemaWithField(fixedArrayOf(fixedArrayOf(`{"type":"object"}`))):           "over the limit of 65536 bytes",

	strings.Repeat(`{"type":"array","items":`, 40) + `{}` + strings.Repeat(`}`, 40): "nested more than 32 deep",
}

func TestSchemasThatCannotBeKeptAreRefused(t *testing.T) {
	check := func(text, want string) {
		if _, err := engine.ComponentFromSchema("a/b", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %q", text, err, want)
		}
	}
	for text, want := range refusedSchemas {
		check(text, want)
	}
	check(strings.Repeat(" ", 2<<20), "over the limit")
	var many strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&many, `"f%d":{"type":"boolean"},`, i)
	}
	check(`{"type":"object","properties":{`+many.String()+`"z":{}}}`, "more than 4096 fields")
}

func FuzzComponentFromSchema(f *testing.F) {
	f.Add(schema.Of(reflect.TypeFor[everyKind]()).Schema("a/b"))
	f.Add([]byte(`{"type":"object","properties":{"1":{"type":"string"},"x1":{"type":"string"},"é":{"type":"object"}}}`))
	for text := range refusedSchemas {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := engine.ComponentFromSchema("a/b", text)
		if err != nil {
			return
		}
		if _, err := engine.New(engine.Options{Components: []engine.Component{c}}); err != nil {
			t.Fatalf("the engine refuses what was built: %v", err)
		}
	})
}
