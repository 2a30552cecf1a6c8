// Package alloctest counts the allocations of one piece of code, for tests and
// benchmarks. testing.AllocsPerRun counts those of the whole process, and so
// fails now and then for what another goroutine or the runtime did. This reads
// the memory profile, which has each allocation's stack.
package alloctest

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Count calls f once to warm up, and returns how often it allocates in all of
// the given number of further calls. Only the calling goroutine counts. Objects
// under 16 bytes share blocks, so several of them may count as one.
func Count(runs int, f func()) int {
	f()
	return measure(marker, func() { marked(runs, f) }).objects
}

// Bytes returns how much one call of f allocates on the calling goroutine.
func Bytes(f func()) int {
	return measure(marker, func() { marked(1, f) }).bytes
}

// CountInside returns how often a function and its callees allocate while f
// runs, on any goroutine. The function's name is given as it ends in a stack
// trace, such as "engine.(*World).Step".
func CountInside(function string, f func()) int { return measure(function, f).objects }

const marker = "alloctest.marked"

// marked puts the marker on the stack of all that f allocates.
//
//go:noinline
func marked(runs int, f func()) {
	for range runs {
		f()
	}
}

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

type total struct{ objects, bytes int }

// measuring guards the profile's rate, which is the process's.
var measuring sync.Mutex

func measure(function string, f func()) total {
	measuring.Lock()
	defer measuring.Unlock()
	before := profiled(function)
	runtime.GC() // discards the part-used blocks, in which a small object would leave no record
	profileAll(f)
	after := profiled(function)
	return total{after.objects - before.objects, after.bytes - before.bytes}
}

func profileAll(f func()) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	f()
}

// profiled adds up what the profile has seen a function allocate so far. It
// reads the text form, whose stacks have 128 frames to runtime.MemProfile's 32.
func profiled(function string) (sum total) {
	runtime.GC() // the profile is as of the last collection
	var text bytes.Buffer
	_ = pprof.Lookup("allocs").WriteTo(&text, 1) // a buffer takes every write
	for line := range strings.Lines(text.String()) {
		// A record is "live objects: live bytes [all objects: all bytes] @ addresses".
		counts, stack, _ := strings.Cut(line, " @ ")
		var live, all total
		_, err := fmt.Sscanf(counts, "%d: %d [%d: %d]", &live.objects, &live.bytes, &all.objects, &all.bytes)
		if err == nil && isInside(function, stack) {
			sum.objects += all.objects
			sum.bytes += all.bytes
		}
	}
	return sum
}

func isInside(function, stack string) bool {
	var addresses []uintptr
	for word := range strings.FieldsSeq(stack) {
		address, _ := strconv.ParseUint(word, 0, 64) // the profile wrote it
		addresses = append(addresses, uintptr(address))
	}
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
