package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/joint"
)

// release is how a route that cannot remove a component hands a joint back. It is no field of
// joint.Goal, where release: false would be a goal of zero radians.
type release struct {
	Release bool `json:"release"`
}

// handsBack reports whether a value for joint/goal is {"release": true}, which removes it.
func handsBack(in Input, field string, text []byte) bool {
	if in.Type != reflect.TypeFor[joint.Goal]() || field != "release" && !bytes.Contains(text, []byte("release")) {
		return false
	}
	var asked release
	codec, v := schema.Of(reflect.TypeFor[release]()), reflect.ValueOf(&asked).Elem()
	if field != "" {
		return codec.DecodeField(field, text, v) == nil && asked.Release
	}
	return codec.Decode(text, v, schema.Options{Lenient: true}) == nil && asked.Release
}

// largest is the most JSON that an input takes. Zero is the usual limit.
func largest(in Input) int {
	if in.Type == reflect.TypeFor[joint.Trajectory]() {
		return smooth.MaxBytes
	}
	return 0
}

// checkForArm refuses a value that fits its type, and that an arm must not act on.
func checkForArm(in Input, field string, text []byte, value any) error {
	var duration float64
	switch value := value.(type) {
	case joint.Trajectory:
		return smooth.Check(value, in.Joints)
	case joint.Goal:
		duration = value.Duration
	case joint.Auto:
		duration = value.Duration
	default:
		return nil
	}
	var given struct{ Position json.RawMessage }
	if duration > 0 && json.Unmarshal(text, &given) == nil && given.Position == nil || field == "duration" {
		return errors.New(`a duration alone would send the joint to zero: give both, as in {"position":0.5,"duration":2}`)
	}
	return nil
}

// cancelsTrajectory reports whether a row ends a motion, which is obeyed however late.
func cancelsTrajectory(row engine.Row) bool {
	if trajectory, ok := row.Value.(joint.Trajectory); ok {
		return len(trajectory.Points) == 0
	}
	return row.Value == nil && row.Component == "joint/trajectory"
}
