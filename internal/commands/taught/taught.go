// Package taught turns the motion of an arm in a recording into a trajectory.
package taught

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	// step is the seconds between two points. Each is the mean over twice that, which takes out the encoder's steps.
	step = 0.05
	// still is how far, in radians, a joint may stray before it has begun to move.
	still = 0.02
	// margin is the seconds that are kept before the first motion and after the last.
	margin = 0.3
	// maxReadings bounds the memory that a recording takes: 64 MB.
	maxReadings = 4 << 20
)

type reading struct{ time, position float64 }

// Recorded is the positions of each joint in a recording, in order of time.
type Recorded map[string][]reading

// Read takes the joint/state of every joint between two moments.
func Read(path string, from, to inquiry.Moment) (Recorded, inquiry.Notes, error) {
	recorded, count := Recorded{}, 0
	filter := inquiry.Filter{Components: []string{"joint/state"}, From: from, To: to}
	notes, err := inquiry.Log(path, filter, func(w *inquiry.Write, _ json.RawMessage) error {
		position, known := positionIn(w.Value)
		if !known {
			return nil
		}
		if count++; count > maxReadings {
			return fmt.Errorf("%s has over %d readings of joints: choose a part with --from and --to", path, maxReadings)
		}
		key := string(w.Entity)
		if earlier := recorded[key]; len(earlier) == 0 || w.Seconds > earlier[len(earlier)-1].time {
			recorded[key] = append(earlier, reading{w.Seconds, position})
		}
		return nil
	})
	if err == nil && len(recorded) == 0 {
		err = fmt.Errorf("%s has no joint/state there, so no motion: record a robot whose arm is connected, and check --from and --to", path)
	}
	return recorded, notes, err
}

// positionIn is not known for a removal, or for NaN, which is recorded as text.
func positionIn(value json.RawMessage) (position float64, known bool) {
	var state struct{ Position *float64 }
	if json.Unmarshal(value, &state) != nil || state.Position == nil {
		return 0, false
	}
	return *state.Position, true
}

// Pair is a joint to move, and the recorded joint whose motion it gets.
type Pair struct{ Joint, Recorded string }

// Match pairs the robot's arm joints with recorded ones. Each of wanted is JOINT
// or JOINT=RECORDED; with none, it takes every joint that both have.
func (r Recorded) Match(arm, wanted []string) (pairs []Pair, err error) {
	inFile := strings.Join(slices.Sorted(maps.Keys(r)), ", ")
	for _, text := range wanted {
		key, recorded, _ := strings.Cut(text, "=")
		p := Pair{key, cmp.Or(recorded, key)}
		switch {
		case !slices.Contains(arm, p.Joint):
			return nil, fmt.Errorf("the robot has no arm joint %q: name one of %s", p.Joint, strings.Join(arm, ", "))
		case r[p.Recorded] == nil:
			return nil, fmt.Errorf("the recording has no joint %q: name one of %s", p.Recorded, inFile)
		case slices.ContainsFunc(pairs, func(other Pair) bool { return other.Joint == p.Joint }):
			return nil, fmt.Errorf("%s is named twice: give it one --joint", p.Joint)
		}
		pairs = append(pairs, p)
	}
	for _, key := range arm {
		if len(wanted) == 0 && r[key] != nil {
			pairs = append(pairs, Pair{key, key})
		}
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("the robot's arm has %s, and the recording has %s: pair them with --joint JOINT=RECORDED", strings.Join(arm, ", "), inFile)
	}
	return pairs, nil
}

// Trajectory returns the motion of some joints, without the stillness before and after it, at a share of its speed.
func (r Recorded) Trajectory(pairs []Pair, speed float64) (t joint.Trajectory, err error) {
	begins, ends := math.Inf(1), math.Inf(-1)
	earliest, latest := begins, ends
	for _, p := range pairs {
		t.Joints = append(t.Joints, p.Joint)
		readings := r[p.Recorded]
		first, last := readings[0], readings[len(readings)-1]
		earliest, latest = min(earliest, first.time), max(latest, last.time)
		for i, at := range readings {
			if math.Abs(at.position-first.position) > still {
				begins = min(begins, readings[i-1].time)
			}
			if math.Abs(at.position-last.position) > still {
				ends = max(ends, readings[i+1].time)
			}
		}
	}
	if math.IsInf(begins, 0) && math.IsInf(ends, 0) {
		return t, fmt.Errorf("none of %s moves in this recording: choose another file or part, or name the joints that were moved with --joint JOINT=RECORDED", strings.Join(t.Joints, ", "))
	}
	if math.IsInf(begins, 0) || math.IsInf(ends, 0) || ends < begins { // a motion so slight or slow that it has no clear ends
		begins, ends = earliest, latest
	}
	begins, ends = max(begins-margin, earliest), min(ends+margin, latest)
	steps := math.Ceil((ends - begins) / step)
	if !(steps < smooth.MaxPoints) {
		return t, fmt.Errorf("the motion lasts %.0f s, and a trajectory holds %.0f s: choose a part with --from and --to", ends-begins, smooth.MaxPoints*step)
	}
	for i := range int(steps) + 1 {
		point := joint.Point{Time: rounded(float64(i) * step / speed)}
		for _, p := range pairs {
			point.Positions = append(point.Positions, rounded(meanAround(r[p.Recorded], begins+float64(i)*step)))
		}
		t.Points = append(t.Points, point)
	}
	return t, nil
}

func meanAround(readings []reading, time float64) float64 {
	const each, count = step / 5, 9
	var sum float64
	for i := range count {
		sum += positionAt(readings, time+float64(i-count/2)*each)
	}
	return sum / count
}

// positionAt joins readings by straight lines, across a gap too.
func positionAt(readings []reading, time float64) float64 {
	next := sort.Search(len(readings), func(i int) bool { return readings[i].time > time })
	if next == 0 || next == len(readings) {
		return readings[max(next-1, 0)].position
	}
	a, b := readings[next-1], readings[next]
	return a.position + (b.position-a.position)*(time-a.time)/(b.time-a.time)
}

// rounded keeps the JSON short.
func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }
