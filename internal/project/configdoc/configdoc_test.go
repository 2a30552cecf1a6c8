package configdoc

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const top = "../../../"

var update = flag.Bool("update", false, "write the reference and the schema afresh")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheReferenceAndTheSchemaAreCurrent(t *testing.T) {
	for name, want := range map[string][]byte{"docs/config.md": Reference(), "configs/robot.schema.json": Schema()} {
		if *update {
			if err := os.WriteFile(top+name, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(must(os.ReadFile(top+name)), want) {
			t.Errorf("%s is stale: run go test ./internal/project/configdoc -update", name)
		}
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	root().walk("", func(place string, k key) {
		if k.name != "" && !strings.HasSuffix(k.doc, ".") {
			t.Errorf("%s needs a doc tag that is a sentence", place)
		}
		if k.initial != nil && strings.Contains(k.doc, "default") {
			t.Errorf("%s: leave the default out of the doc tag, since the reference takes %v from the code", place, k.initial)
		}
	})
}

var resolved = sync.OnceValue(func() *jsonschema.Resolved {
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema(), &schema); err != nil {
		panic(err)
	}
	return must(schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}))
})

// validate reads YAML as an editor would, and not with the config's own parser.
func validate(text []byte) error {
	var value any
	if err := json.Unmarshal(must(yaml.YAMLToJSON(text)), &value); err != nil {
		panic(err)
	}
	return resolved().Validate(value)
}

func TestShippedConfigsFitTheSchema(t *testing.T) {
	for _, pattern := range []string{"configs/*.yaml", "examples/*/*.yaml", "robot/testdata/config-*.yaml"} {
		names := must(filepath.Glob(top + pattern))
		if len(names) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, name := range names {
			text := must(os.ReadFile(name))
			if bytes.Contains(text, []byte("\nsteps:")) {
				continue // a scenario
			}
			if err := validate(text); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			const line = "# yaml-language-server: $schema=robot.schema.json\n"
			if strings.HasPrefix(pattern, "configs/") && !bytes.HasPrefix(text, []byte(line)) {
				t.Errorf("%s should start with %s", name, line)
			}
		}
	}
}

func check(text string) error {
	config, err := robot.Parse(top+"configs/test.yaml", []byte(text), robot.Extensions{})
	if err != nil {
		return err
	}
	return sim.Check(config)
}

func TestTheSchemaAgreesWithTheCheck(t *testing.T) {
	for line, good := range map[string]bool{
		"cameras: null":                             true,
		"imus: {imu: {bus: 7, address: 0x69}}":      true,
		"imus: {imu: {rate: '${RATE:-100}'}}":       true,
		"drive: {left: [left], timeout: 1.5s}":      true,
		"drive: {kind: '${KIND:-differential}'}":    true,
		"record: {budget: 1GiB, enabled: no}":       true,
		"mqtt: {broker: off}":                       true,
		"behaviors: {watch: false, rules: {}}":      true,
		"behaviors: []":                             true,
		"sim: {imus: {imu: {gyro_bias: {z: 0.1}}}}": true,

		"tik: 10ms":                          false,
		"tick: 10":                           false,
		"tick: soon":                         false,
		"imus: {imu: {address: 104.5}}":      false,
		"imus: [imu]":                        false,
		"battery: {chemistry: coal}":         false,
		"realtime: {priority: 100}":          false,
		"record: {budget: 5}":                false,
		"record: {enabled: maybe}":           false,
		"mqtt: {import: [{robots: leader}]}": false,
		"behaviors: {rule: {}}":              false,
		"sim: {balls: {ball: {z: 1}}}":       false,
	} {
		text := "extends: rover.yaml\n" + line
		if bySchema, byCheck := validate([]byte(text)), check(text); (bySchema == nil) != good || (byCheck == nil) != good {
			t.Errorf("%s\nthe schema says: %v\nthe check says: %v", line, bySchema, byCheck)
		}
	}
}

func TestTheCheckKnowsEveryKeyOfTheReference(t *testing.T) {
	root().walk("", func(place string, k key) {
		if k.name == "" || k.name == "extends" {
			return
		}
		// Under one name for each <key> and [], the key is known and a misspelling of it is not.
		for name, known := range map[string]bool{place: true, place + "_x": false} {
			text := "null"
			steps := strings.Split(strings.NewReplacer("<key>", "a", "[]", "").Replace(name), ".")
			for i := len(steps) - 1; i >= 0; i-- {
				text = fmt.Sprintf("{%s: %s}", steps[i], text)
			}
			config, err := robot.Parse("test.yaml", []byte(text), robot.Extensions{})
			if said := fmt.Sprint(err, sim.Check(config)); strings.Contains(said, "unknown key") == known {
				t.Errorf("%s: %s", text, said)
			}
		}
	})
}
