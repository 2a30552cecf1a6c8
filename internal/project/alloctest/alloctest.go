// Package alloctest counts the allocations of one piece of code, for tests and
// benchmarks. testing.AllocsPerRun counts those of the whole process, and so
// fails now and then for what another goroutine or the runtime did. This reads
// the memory profile, which has each allocation's stack.
package alloctest

import (
	"runtime"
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

type total struct{ objects, bytes int }

// measuring guards the profile's rate, which is the process's.
var measuring sync.Mutex

func measure(function string, f func()) (sum total) {
	measuring.Lock()
	defer measuring.Unlock()
	before := profile()
	runtime.GC() // discards the part-used blocks, in which a small object would leave no record
	profileAll(f)
	for s, after := range profile() {
		if after != before[s] && s.isInside(function) {
			sum.objects += after.objects - before[s].objects
			sum.bytes += after.bytes - before[s].bytes
		}
	}
	return sum
}

func profileAll(f func()) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	f()
}

// profile returns what each stack has been seen to allocate so far.
func profile() map[stack]total {
	runtime.GC() // the profile is as of the last collection
	var records []runtime.MemProfileRecord
	n, complete := runtime.MemProfile(nil, true)
	for !complete {
		records = make([]runtime.MemProfileRecord, 2*n)
		n, complete = runtime.MemProfile(records, true)
	}
	totals := map[stack]total{}
	for _, r := range records[:n] {
		t := totals[r.Stack0]
		totals[r.Stack0] = total{t.objects + int(r.AllocObjects), t.bytes + int(r.AllocBytes)}
	}
	return totals
}
