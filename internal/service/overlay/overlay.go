// Package overlay writes a saved calibration into a config. A value that the config
// gives itself wins, unless it is a limit that the joint cannot reach.
package overlay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// measuringError is how far, in radians, a config may differ from a calibrated
// joint without a warning.
const measuringError = 0.05

// Config is what a calibration is laid over.
type Config struct {
	Root    *yamlfile.Node // the whole file, which is left unchanged
	IMUs    map[string]imu.Config
	Motors  map[string]motor.Config
	Cameras map[string]camera.Config
	// Report is told of what makes the calibration unsafe to use, and Warn of
	// what is left unused. Each is given a key of the config.
	Report, Warn func(key, message string)
}

// Apply returns a copy of the config's tree that holds the calibration saved at
// path, and the problems of setting its keys.
func Apply(c Config, saved calibration.File, path string) (*yamlfile.Node, yamlfile.Problems) {
	o := &overlay{config: c, path: path, root: c.Root.Clone()}
	for _, key := range slices.Sorted(maps.Keys(saved.IMUs)) {
		o.imu(key, saved.IMUs[key])
	}
	for _, key := range slices.Sorted(maps.Keys(saved.Joints)) {
		o.joint(key, saved.Joints[key])
	}
	for _, key := range slices.Sorted(maps.Keys(saved.Cameras)) {
		o.camera(key, saved.Cameras[key])
	}
	return o.root, o.problems
}

type overlay struct {
	config   Config
	path     string
	root     *yamlfile.Node // the copy
	problems yamlfile.Problems
}

// fill sets a key unless the config does, and reports whether it did.
func (o *overlay) fill(key string, values ...float64) bool {
	node := o.root
	for step := range strings.SplitSeq(key, ".") {
		node = node.Get(step)
	}
	if node != nil && node.Kind != yamlfile.Null {
		return false
	}
	o.set(key, values...)
	return true
}

func (o *overlay) set(key string, values ...float64) {
	numbers := make([]string, len(values))
	for i, v := range values {
		numbers[i] = strconv.FormatFloat(v, 'f', -1, 64)
	}
	text := strings.Join(numbers, ", ")
	if len(values) > 1 {
		text = "[" + text + "]"
	}
	o.problems = append(o.problems, o.root.Set(key, text)...)
	o.root.Find(key).File = o.path
}

func (o *overlay) unused(what, key string) {
	o.config.Warn("state_dir", fmt.Sprintf("%s holds a calibration of %s %s, which this config lacks: if it was renamed, rename it there too; otherwise delete it there", o.path, what, key))
}

func (o *overlay) imu(key string, saved calibration.IMU) {
	config, ok := o.config.IMUs[key]
	if !ok {
		o.unused("the IMU", key)
		return
	}
	if !saved.Fits(config.Chip) {
		o.config.Warn("imus."+key+".chip", fmt.Sprintf("the calibration in %s is of a %s, so it is not applied: run cognet calibrate again", o.path, saved.Chip))
		return
	}
	for field, values := range saved.Fields() {
		if at := "imus." + key + ".calibration." + field; !o.fill(at, values...) {
			o.config.Warn(at, "this is used in place of the value in "+o.path+": remove it to use that")
		}
	}
}

func (o *overlay) joint(key string, saved calibration.Joint) {
	controller, j := o.findJoint(key)
	if controller == "" || j.Mode != motor.Position && j.Mode != motor.Passive {
		o.unused("the arm joint", key)
		return
	}
	at := "motors." + controller + ".joints." + key
	if j.ID != saved.ID || j.CountsPerTurn != saved.CountsPerTurn {
		// Neither another servo's limits nor none at all are safe to move by.
		o.config.Report(at, fmt.Sprintf("%s holds the range of id %d at %g counts a turn, which is not this servo: run cognet calibrate joints again, or delete the joint there",
			o.path, saved.ID, saved.CountsPerTurn))
		return
	}
	offset, low, high := saved.Oriented(j.Reverse)
	if !o.fill(at+".offset", offset) {
		if math.Abs(j.Offset-offset) > measuringError {
			o.config.Warn(at+".offset", fmt.Sprintf("this is used in place of the calibrated %.2f: remove it to use that", offset))
		}
		offset = j.Offset
	}
	if j.Mode == motor.Passive {
		return
	}
	o.limit(at+".min", j.Min, low-offset, -1)
	o.limit(at+".max", j.Max, high-offset, 1)
}

// findJoint returns a joint and the key of its controller, which is "" if there is no such joint.
func (o *overlay) findJoint(key string) (controller string, j motor.Joint) {
	for _, controller := range slices.Sorted(maps.Keys(o.config.Motors)) {
		if j, ok := o.config.Motors[controller].Joints[key]; ok {
			return controller, j
		}
	}
	return "", j
}

// limit takes the narrower of a configured limit and a measured end, so that a
// config can keep limits in case its calibration goes missing. Outwards is -1
// for a lower limit and 1 for an upper one.
func (o *overlay) limit(key string, configured *float64, end, outwards float64) {
	if o.fill(key, end) {
		return
	}
	beyond := (*configured - end) * outwards
	if beyond > measuringError {
		o.config.Warn(key, fmt.Sprintf("%g is beyond the calibrated end of the joint's range, so %.2f is used: write that here, or calibrate the joint again", *configured, end))
	}
	if beyond > 0 {
		o.set(key, end)
	}
}
