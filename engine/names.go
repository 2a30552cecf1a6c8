package engine

import (
	"fmt"
	"slices"
	"strings"
)

// addedSinceFirstRelease lists the stock components and systems that a user's
// program may be older than. A short name means one of these only if it fits
// nothing else, so that adding one never makes the user's own name ambiguous.
var addedSinceFirstRelease = []string{
	"perceive/tags", "vision/tags", "vision/tag", "vision/corner",
	"power/meter", "power/sense", "input/pad", "pad/sense",
	"range/scan", "range/distance", "gnss/fix", "lidar/sense", "range/sense", "gnss/sense",
	"vision/detections", "vision/box",
	"control/avoid", "avoid/wanted", "avoid/verdict", "avoid/anchor", "avoid/last-scan", "avoid/memory",
	"peer/power-meter", "peer/range-scan", "peer/range-distance", "peer/gnss-fix",
	"drive/source", "safety/request",
	"joint/source", "joint/trajectory", "joint/progress", "smooth/course", "smooth/stream", "smooth/playhead",
	"drive/route", "drive/progress", "drive/waypoint", "control/route", "route/command", "route/trip",
}

// AddedLater reports whether a full name is that of a stock component or system which a
// user's program may be older than. It is for cognet's own use.
func AddedLater(name string) bool { return slices.Contains(addedSinceFirstRelease, name) }

// IndexOfName returns the place among full names of the one that a name means,
// or -1 if it means none or is ambiguous. A full name such as "drive/teleop"
// may be written without its leading parts. An exact match wins over any other.
// It does not allocate.
//
// It is for cognet's own use.
func IndexOfName(names []string, name string) int {
	if exact := slices.Index(names, name); exact >= 0 {
		return exact
	}
	var older, newer struct{ count, index int }
	for i, full := range names {
		if !shortens(name, full) {
			continue
		}
		matches := &older
		if AddedLater(full) && !steppedAside(names, full) {
			matches = &newer
		}
		matches.count++
		matches.index = i
	}
	switch {
	case older.count == 1:
		return older.index
	case older.count == 0 && newer.count == 1:
		return newer.index
	}
	return -1
}

// steppedAside reports whether a stock name is the user's, since ours is there under another: drive/stock-source for drive/source.
func steppedAside(names []string, full string) bool {
	folder, base, _ := strings.Cut(full, "/")
	return slices.ContainsFunc(names, func(other string) bool {
		otherFolder, otherBase, _ := strings.Cut(other, "/stock-")
		return otherFolder == folder && otherBase == base
	})
}

// shortens reports whether a name is a full name without some leading parts.
func shortens(name, full string) bool {
	leading, ok := strings.CutSuffix(full, name)
	return ok && strings.HasSuffix(leading, "/")
}

// names holds the full names of a world's components, or of its systems.
type names struct {
	kind string // "component" or "system"
	list []string
	full map[string]bool // the same names, for a quick exact match
}

func newNames(kind string, size int) *names {
	return &names{kind: kind, list: make([]string, 0, size), full: make(map[string]bool, size)}
}

func (n *names) add(full string) {
	if !n.full[full] {
		n.full[full] = true
		n.list = append(n.list, full)
	}
}

// resolve returns the full name that a full or short name means.
func (n *names) resolve(name string) (string, *Problem) {
	if n.full[name] {
		return name, nil
	}
	if i := IndexOfName(n.list, name); i >= 0 {
		return n.list[i], nil
	}
	matches := slices.DeleteFunc(slices.Clone(n.list), func(full string) bool { return !shortens(name, full) })
	if len(matches) == 0 {
		return "", &Problem{"unknown_name", fmt.Sprintf("there is no %s %q: %s", n.kind, name, n.suggest(name))}
	}
	slices.Sort(matches)
	return "", &Problem{"ambiguous_name", fmt.Sprintf("%q is ambiguous: write one of %s", name, strings.Join(matches, ", "))}
}

// suggest ends the message about an unknown name.
func (n *names) suggest(name string) string {
	name = strings.ToLower(name[:min(len(name), 128)])
	best, least := "", len(shortName(name))/3+2
	for full := range n.full {
		d := min(distance(name, full), distance(name, shortName(full)), 1+distance(shortName(name), shortName(full)))
		if d < least || d == least && best != "" && full < best {
			best, least = full, d
		}
	}
	if best == "" {
		return "check the spelling, or add the " + n.kind
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// distance is the number of single-byte edits between two names.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
