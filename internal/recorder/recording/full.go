package recording

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/vision"
)

// AlwaysFull reports whether values of a type never become digests, however long they are.
// These steer the robot, and the systems that follow them could not be run again on a digest.
func AlwaysFull(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[drive.Route](), reflect.TypeFor[joint.Trajectory](), reflect.TypeFor[vision.Tags]():
		return true
	}
	scan := reflect.TypeFor[ranging.Scan]()
	isScan := func(f reflect.StructField) bool { return f.Type == scan }
	return t.ConvertibleTo(scan) || t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t), isScan)
}
