package alloctest

import (
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
)

// notOurs lists what allocates on the caller's goroutine at times that the
// caller cannot control. Each is the start of a function's name.
var notOurs = []string{
	"sync.(*Pool).",                     // emptied by the collector, and at random by the race detector
	"runtime.acquireSudog",              // a cache for goroutines that block
	"runtime.buildTypeAssertCache",      // filled at a random one of about 1,000 calls
	"runtime.buildInterfaceSwitchCache", // likewise
	"runtime.(*timers).",                // a heap shared with other goroutines' timers
	"runtime.gcStart",                   // starts the collector's workers
}

// stack is the innermost frames of an allocation, followed by zeros if there are few.
type stack [32]uintptr

func (s stack) isInside(function string) bool {
	if end := slices.Index(s[:], 0); end >= 0 {
		return calledBy(function, s[:end])
	}
	return slices.ContainsFunc(s.continuations(), func(whole []uintptr) bool { return calledBy(function, whole) })
}

// continuations returns the profile's stacks that start with s, to 128 frames.
// Only the profile's text form has so many, and that is slow to make.
func (s stack) continuations() (found [][]uintptr) {
	var text strings.Builder
	_ = pprof.Lookup("allocs").WriteTo(&text, 1) // a builder takes every write
	for line := range strings.Lines(text.String()) {
		_, addresses, _ := strings.Cut(line, " @ ")
		var whole []uintptr
		for word := range strings.FieldsSeq(addresses) {
			address, _ := strconv.ParseUint(word, 0, 64) // the heading gives zero, which matches nothing
			whole = append(whole, uintptr(address))
		}
		if len(whole) >= len(s) && stack(whole) == s {
			found = append(found, whole)
		}
	}
	return found
}

func calledBy(function string, addresses []uintptr) bool {
	frames := runtime.CallersFrames(addresses)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if slices.ContainsFunc(notOurs, func(start string) bool { return strings.HasPrefix(frame.Function, start) }) {
			return false
		}
		if strings.HasSuffix(frame.Function, function) {
			return true
		}
	}
	return false
}
