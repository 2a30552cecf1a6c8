package schema_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

type point struct {
	X float64 `json:"x"`
	Y float32 `json:"y" max:"0.1"`
}

type sample struct {
	Speed  float64  `json:"speed" unit:"m/s" min:"-2" max:"2" doc:"How fast."`
	On     bool     `json:"on"`
	Mode   string   `json:"mode" enum:",slow,fast"`
	Note   string   `json:"note"`
	Count  uint8    `json:"count"`
	Big    int64    `json:"big"`
	Huge   uint64   `json:"huge"`
	At     point    `json:"at" unit:"m"`
	Pair   [2]int16 `json:"pair"`
	Path   []point  `json:"path"`
	Raw    []byte   `json:"raw"`
	Hidden int32    `json:"-"`
}

var codec = schema.Of(reflect.TypeFor[sample]())

func value[T any](p *T) reflect.Value { return reflect.ValueOf(p).Elem() }

func TestExactModeKeepsEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.Make[sample]().Draw(t, "value")
		in.Note = string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		in.Speed = math.Float64frombits(rapid.Uint64().Draw(t, "bits"))
		in.At.X = rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 5e-324}).Draw(t, "odd")
		data := codec.Append(nil, value(&in), schema.Exact|schema.Full)
		var out sample
		if digest, err := codec.DecodeExact(data, value(&out)); digest || err != nil || !json.Valid(data) {
			t.Fatalf("%s: digest %v, error %v", data, digest, err)
		}
		if d, differ := codec.Diff(value(&in), value(&out)); differ {
			t.Fatalf("%s: %+v", data, d)
		}
	})
}

func TestEncodings(t *testing.T) {
	odd := sample{Speed: math.NaN(), Big: 1<<53 + 1, At: point{X: math.Copysign(0, -1), Y: 0.1}, Raw: []byte("hi"), Hidden: 7}
	large := sample{Raw: make([]byte, 4090), Path: make([]point, 1)}
	for _, c := range []struct {
		in   sample
		mode schema.Mode
		want []string
	}{
		{odd, schema.Wire, []string{`"speed":null`, `"big":9007199254740993`, `{"x":0,"y":0.1}`, `"path":[],"raw":"aGk="}`}},
		{odd, schema.Exact, []string{`"speed":"NaN"`, `"big":"9007199254740993"`, `"x":-0.0`, `"Hidden":7`}},
		{large, schema.Wire, []string{`"pair":[0,0],"path":{"kind":"object","length":1},"raw":{"kind":"u8","length":4090}`}},
		{large, schema.Wire | schema.Full, []string{`"raw":"AAAA`}},
		{sample{Raw: make([]byte, 4096)}, schema.Wire, []string{`"raw":"AAAA`}},
	} {
		got := string(codec.Append(nil, value(&c.in), c.mode))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("mode %d: %.300s lacks %s", c.mode, got, want)
			}
		}
	}
}

func TestExactDecoderReportsADigest(t *testing.T) {
	in, out := sample{Count: 3, Raw: make([]byte, 5000)}, sample{Raw: []byte{1}}
	digest, err := codec.DecodeExact(codec.Append(nil, value(&in), schema.Exact), value(&out))
	if !digest || err != nil || out.Count != 3 || out.Raw != nil {
		t.Fatalf("digest %v, error %v, value %+v", digest, err, out)
	}
}

func TestEncodingAndComparingDoNotAllocate(t *testing.T) {
	v, buffer := value(&sample{Note: "é", Path: make([]point, 3), Raw: make([]byte, 100)}), make([]byte, 0, 1024)
	if n := alloctest.Count(10, func() { codec.Append(buffer, v, schema.Exact); codec.Diff(v, v) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

var refusals = map[string]string{
	``:                                      `expected a JSON object such as {"speed":0,`,
	`null`:                                  `expected a JSON object`,
	`{"sped":1}`:                            `unknown field "sped": did you mean "speed"?`,
	`{"Hidden":1}`:                          `unknown field "Hidden"`,
	`{"speed":1,"speed":0}`:                 `speed: given twice`,
	`{"speed":null}`:                        `speed: expected a number, found null`,
	`{"speed":NaN}`:                         `speed: not JSON: expected a value at byte 10`,
	`{"speed":"NaN"}`:                       `not a finite number`,
	`{"speed":"-inf"}`:                      `not a finite number`,
	`{"speed":1e999}`:                       `must be a finite number`,
	`{"speed":"0x1p0"}`:                     `expected a number`,
	`{"speed":"0,5"}`:                       `use a decimal point`,
	`{"speed":""}`:                          `expected a number`,
	`{"speed":true}`:                        `expected a number`,
	`{"speed":2.5}`:                         `the most is 2`,
	`{"speed":-3}`:                          `the least is -2`,
	`{"on":2}`:                              `expected true or false`,
	`{"on":""}`:                             `expected true or false`,
	`{"mode":"fest"}`:                       `did you mean "fast"?`,
	`{"note":"\udc80"}`:                     `not valid Unicode`,
	`{"count":256}`:                         `does not fit in u8`,
	`{"count":-1}`:                          `does not fit in u8`,
	`{"count":1.5}`:                         `expected a whole number`,
	`{"big":9223372036854775808}`:           `does not fit in i64`,
	`{"pair":[1]}`:                          `expected 2 elements, found 1`,
	`{"pair":[1,2,3]}`:                      `expected 2 elements, found more`,
	`{"path":[{},{"y":1e39}]}`:              `path[1].y: `,
	`{"raw":{"kind":"u8","length":1}}`:      `in full`,
	`{"raw":"*"}`:                           `expected base64`,
	`{"speed":1,}`:                          `not JSON`,
	`{"speed":1}{}`:                         `expected the end`,
	`{"speed":1`:                            `it ends where`,
	"\xff\xfe{\x00}\x00":                    `UTF-8`,
	`{"_tick":` + strings.Repeat("[", 40):   `nested too deeply`,
	`{` + strings.Repeat(" ", 70_000) + `}`: `the limit is 65536`,
}

func TestBadInputIsExplainedAndLeavesZero(t *testing.T) {
	for input, want := range refusals {
		out := sample{Speed: 1}
		err := codec.Decode([]byte(input), value(&out), schema.Options{Lenient: true})
		if err == nil || !strings.Contains(err.Error(), want) || !value(&out).IsZero() {
			t.Errorf("%.50s: got %v and %+v, want %s", input, err, out, want)
		}
	}
}

func TestOnlyLenientDecodingTakesDashboardInput(t *testing.T) {
	for input, want := range map[string]sample{
		`{"speed":" 0.5 "}`:                   {Speed: 0.5},
		`{"on":"ON"}`:                         {On: true},
		`{"on":1,"count":"3.0"}`:              {On: true, Count: 3},
		`{"mode":"FAST"}`:                     {Mode: "fast"},
		`{"at":{"y":0.1},"_tick":4,"on":"0"}`: {At: point{Y: 0.1}},
	} {
		out := sample{Note: "old"}
		if err := codec.Decode([]byte(input), value(&out), schema.Options{Lenient: true}); err != nil || !reflect.DeepEqual(out, want) {
			t.Errorf("%s: got %+v, %v", input, out, err)
		}
		if codec.Decode([]byte(input), value(&out), schema.Options{}) == nil {
			t.Errorf("%s passed the strict decoder", input)
		}
	}
}

func TestAFieldMayBeLeftOutOnlyIfZeroIsValid(t *testing.T) {
	type inner struct {
		Engaged bool `json:"engaged" required:"true"`
	}
	type strict struct {
		Gain float64 `json:"gain" min:"1"`
		Stop inner   `json:"stop"`
	}
	for input, want := range map[string]string{`{"gain":1}`: "stop.engaged: missing", `{"stop":{"engaged":false}}`: "gain: missing"} {
		err := schema.Of(reflect.TypeFor[strict]()).Decode([]byte(input), value(&strict{}), schema.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", input, err)
		}
	}
}

func TestSmallInputCannotTakeMuchMemory(t *testing.T) {
	type wide struct {
		Rows []struct{ Cells [4096]float64 }
	}
	err := schema.Of(reflect.TypeFor[wide]()).Decode([]byte(`{"Rows":[`+strings.Repeat("{},", 9999)+`{}]}`), value(&wide{}), schema.Options{})
	if err == nil || !strings.Contains(err.Error(), "too many elements") {
		t.Fatal(err)
	}
}

func TestArraysCanTravelApart(t *testing.T) {
	in, out := sample{Raw: make([]byte, 5000)}, sample{}
	data := codec.AppendWith(nil, value(&in), schema.Exact, func(dst []byte, v reflect.Value) ([]byte, bool) {
		return append(dst, `{"at":1}`...), v.Kind() == reflect.Slice
	})
	err := codec.Decode(data, value(&out), schema.Options{SkipUnknown: true, Array: func(object []byte, v reflect.Value) error {
		v.SetBytes(object)
		return nil
	}})
	if err != nil || string(out.Raw) != `{"at":1}` {
		t.Fatalf("%s: %+v, %v", data, out, err)
	}
}

func TestBareField(t *testing.T) {
	for _, c := range []struct {
		path, data string
		want       sample
		refused    bool
	}{
		{path: "speed", data: "0.5\r\n", want: sample{Speed: 0.5}},
		{path: "on", data: "ON", want: sample{On: true}},
		{path: "note", data: "12", want: sample{Note: "12"}},
		{path: "at.x", data: `"3"`, want: sample{At: point{X: 3}}},
		{path: "speed", data: `1,"on":true`, refused: true},
		{path: "on", data: "", refused: true},
		{path: "sped", data: "1", refused: true},
		{path: "_tick", data: "1", refused: true},
	} {
		var out sample
		if err := codec.DecodeField(c.path, []byte(c.data), value(&out)); (err != nil) != c.refused || !reflect.DeepEqual(out, c.want) {
			t.Errorf("%s = %q: got %+v, %v", c.path, c.data, out, err)
		}
	}
}

func TestFieldsInheritUnits(t *testing.T) {
	v := value(&sample{At: point{X: 4}, Pair: [2]int16{0, 9}})
	x, _ := codec.Field("at.x")
	second, _ := codec.Field("pair[1]")
	if n, ok := x.Number(v); !ok || n != 4 || x.Unit != "m" || string(second.Append(nil, v, schema.Wire)) != "9" {
		t.Errorf("at.x is %v %s; pair[1] is %s", n, x.Unit, second.Append(nil, v, schema.Wire))
	}
}

func TestDiffNamesTheFirstDifference(t *testing.T) {
	for want, b := range map[schema.Difference]sample{
		{Path: "speed", A: "0", B: "-0.0"}:    {Speed: math.Copysign(0, -1), On: true},
		{Path: "path.length", A: "2", B: "0"}: {},
		{Path: "path[1].x", A: "0", B: "1"}:   {Path: []point{{}, {X: 1}}},
	} {
		if got, _ := codec.Diff(value(&sample{Path: make([]point, 2)}), value(&b)); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSchemasAgreeWithAnotherValidator(t *testing.T) {
	validate := func(document, instance []byte) error {
		var s jsonschema.Schema
		var v any
		if json.Unmarshal(document, &s) != nil || json.Unmarshal(instance, &v) != nil {
			t.Fatalf("not JSON: %s, %s", document, instance)
		}
		resolved, err := s.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(v)
	}
	plain, export := codec.Schema("test/sample"), codec.ExportSchema("test/sample", schema.Wire)
	odd := codec.Append(nil, value(&sample{Speed: math.NaN(), Raw: make([]byte, 5000)}), schema.Wire)
	if err := validate(plain, codec.Append(nil, value(&sample{Path: []point{{}}}), schema.Wire)); err != nil {
		t.Error(err)
	}
	if err := validate(export, odd); err != nil {
		t.Error(err)
	}
	for _, bad := range []string{`{"speed":3}`, `{"mode":"x"}`, `{"pair":[1]}`, string(odd)} {
		if validate(plain, []byte(bad)) == nil {
			t.Errorf("the schema allows %s", bad)
		}
	}
	if want := `"x":{"type":"number","format":"float64","unit":"m"}`; !strings.Contains(string(plain), want) {
		t.Errorf("%s lacks %s", plain, want)
	}
}

func FuzzDecode(f *testing.F) {
	for input := range refusals {
		f.Add([]byte(input[:min(len(input), 200)]))
	}
	f.Add(codec.Append(nil, value(&sample{Note: "a\n😀", Path: []point{{1, 0}}, Raw: []byte{1}}), schema.Wire))
	f.Fuzz(func(t *testing.T, data []byte) {
		var out, again sample
		if _, err := codec.DecodeExact(data, value(&out)); err == nil && !json.Valid(data) {
			t.Fatal("took what is not JSON")
		}
		_ = codec.DecodeField("note", data, value(&out))
		if codec.Decode(data, value(&out), schema.Options{Lenient: true}) != nil {
			return
		}
		if err := codec.Decode(codec.Append(nil, value(&out), schema.Full), value(&again), schema.Options{MaxBytes: 1 << 24}); err != nil {
			t.Fatalf("took a value that is not valid: %v", err)
		}
	})
}
