package robot

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// measuringError is how far, in radians, a config may differ from a calibrated
// joint without a warning.
const measuringError = 0.05

// calibrate gives the robot a config that holds its saved calibration wherever
// the file gives no value, or a limit that a joint cannot reach. The recording
// keeps that config, so it replays alone.
func (r *Robot) calibrate() error {
	c := r.config
	if len(c.IMUs)+len(c.Motors) == 0 {
		return nil
	}
	path := calibration.Path(r.stateDir(), r.options.Sim)
	saved, err := calibration.Load(path)
	if errors.Is(err, fs.ErrPermission) && r.options.Buses == nil { // only a check, perhaps of a service's config
		r.warn("state_dir", err.Error())
		return nil
	} else if err != nil || len(saved.IMUs)+len(saved.Joints) == 0 {
		return err
	}
	o := overlay{config: c, problems: &r.problems, report: r.report, warn: r.warn, path: path, root: c.root.Clone()}
	for _, key := range sortedKeys(saved.IMUs) {
		o.imu(key, saved.IMUs[key])
	}
	for _, key := range sortedKeys(saved.Joints) {
		o.joint(key, saved.Joints[key])
	}
	calibrated, problems := decodeConfig(c.file, o.root, c.extensions)
	for _, p := range problems {
		p.Message += fmt.Sprintf(" (with the calibration in %s applied)", path)
		r.problems.Add(p)
	}
	r.config = calibrated
	r.log.Info("applying the saved calibration", "file", path)
	return r.problems.Err()
}

// overlay writes a saved calibration into a copy of a config's tree.
type overlay struct {
	config       *Config
	problems     *yamlfile.Problems
	report, warn func(key, message string)
	path         string
	root         *yamlfile.Node
}

// fill sets a key unless the config does, and reports whether it did.
func (o overlay) fill(key string, values ...float64) bool {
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

func (o overlay) set(key string, values ...float64) {
	numbers := make([]string, len(values))
	for i, v := range values {
		numbers[i] = strconv.FormatFloat(v, 'f', -1, 64)
	}
	text := strings.Join(numbers, ", ")
	if len(values) > 1 {
		text = "[" + text + "]"
	}
	*o.problems = append(*o.problems, o.root.Set(key, text)...)
	o.root.Find(key).File = o.path
}

func (o overlay) unused(what, key string) {
	o.warn("state_dir", fmt.Sprintf("%s holds a calibration of %s %s, which this config lacks: if it was renamed, rename it there too; otherwise delete it there", o.path, what, key))
}

func (o overlay) imu(key string, saved calibration.IMU) {
	config, ok := o.config.IMUs[key]
	if !ok {
		o.unused("the IMU", key)
		return
	}
	if !saved.Fits(config.Chip) {
		o.warn("imus."+key+".chip", fmt.Sprintf("the calibration in %s is of a %s, so it is not applied: run cognet calibrate again", o.path, saved.Chip))
		return
	}
	for field, values := range saved.Fields() {
		if at := "imus." + key + ".calibration." + field; !o.fill(at, values...) {
			o.warn(at, "this is used in place of the value in "+o.path+": remove it to use that")
		}
	}
}

func (o overlay) joint(key string, saved calibration.Joint) {
	ports := sortedKeys(o.config.Motors)
	i := slices.IndexFunc(ports, func(port string) bool { return slices.Contains(o.config.Motors[port].Keys(), key) })
	j := o.config.joints()[key]
	if i < 0 || j.Mode != motor.Position && j.Mode != motor.Passive {
		o.unused("the arm joint", key)
		return
	}
	at := "motors." + ports[i] + ".joints." + key
	if j.ID != saved.ID || j.CountsPerTurn != saved.CountsPerTurn {
		// Neither another servo's limits nor none at all are safe to move by.
		o.report(at, fmt.Sprintf("%s holds the range of id %d at %g counts a turn, which is not this servo: run cognet calibrate joints again, or delete the joint there",
			o.path, saved.ID, saved.CountsPerTurn))
		return
	}
	offset, low, high := saved.Oriented(j.Reverse)
	if !o.fill(at+".offset", offset) {
		if math.Abs(j.Offset-offset) > measuringError {
			o.warn(at+".offset", fmt.Sprintf("this is used in place of the calibrated %.2f: remove it to use that", offset))
		}
		offset = j.Offset
	}
	if j.Mode == motor.Passive {
		return
	}
	o.limit(at+".min", j.Min, low-offset, -1)
	o.limit(at+".max", j.Max, high-offset, 1)
}

// limit takes the narrower of a configured limit and a measured end, so that a
// config can keep limits for the day that its calibration is missing.
func (o overlay) limit(key string, configured *float64, end, outwards float64) {
	if o.fill(key, end) {
		return
	}
	beyond := (*configured - end) * outwards
	if beyond > measuringError {
		o.warn(key, fmt.Sprintf("%g is beyond the calibrated end of the joint's range, so %.2f is used: write that here, or calibrate the joint again", *configured, end))
	}
	if beyond > 0 {
		o.set(key, end)
	}
}
