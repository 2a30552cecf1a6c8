package calibration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/textfile"
)

// parse returns the version even of a file that it cannot otherwise understand.
func parse(data []byte) (f File, err error) {
	if len(data) > maxSize {
		return f, fmt.Errorf("it is over %d KiB", maxSize>>10)
	}
	if data, err = textfile.Clean(data); err != nil {
		return f, err
	}
	at := func(offset int64, err error) error {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:offset], []byte("\n")), err)
	}
	err = json.Unmarshal(data, &f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return f, at(syntax.Offset, err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		key := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return f, at(wrong.Offset, fmt.Errorf("%s has the wrong kind of value: %s", key, wrong.Value))
	} else if err != nil {
		return f, errors.New("it is not a JSON object")
	}
	tokens := json.NewDecoder(bytes.NewReader(data))
	if err := checkValue(tokens); err != nil {
		return f, at(tokens.InputOffset(), err)
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&f); err != nil {
		return f, err
	}
	if err := checkJointsAreWhole(data); err != nil {
		return f, err
	}
	return f, f.check()
}

// checkValue refuses what encoding/json would let pass: a null, which it reads
// as zero, and a key that is given twice. Unmarshal has limited the depth.
func checkValue(tokens *json.Decoder) error {
	token, err := tokens.Token()
	if err == nil && token == nil {
		return errors.New("a null stands where a value is needed")
	}
	opening, nested := token.(json.Delim)
	if !nested {
		return err
	}
	seen := map[json.Token]bool{}
	for tokens.More() {
		if opening == '{' {
			key, err := tokens.Token()
			if err != nil {
				return err
			} else if seen[key] {
				return fmt.Errorf("%q is there twice", key)
			}
			seen[key] = true
		}
		if err := checkValue(tokens); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}

// checkJointsAreWhole keeps an angle that was left out from being read as zero.
func checkJointsAreWhole(data []byte) error {
	var given struct{ Joints map[string]map[string]float64 }
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(given.Joints)) {
		for _, field := range []string{"id", "counts_per_turn", "zero", "low", "high"} {
			if _, ok := given.Joints[key][field]; !ok {
				return fmt.Errorf("joints.%s lacks %s", key, field)
			}
		}
	}
	return nil
}
