package alloctest_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
)

var kept any

//go:noinline
func allocate() { kept = new([8]int) }

//go:noinline
func deep(frames int, f func()) {
	if frames == 0 {
		f()
		return
	}
	deep(frames-1, f)
}

// once calls f in only one of its calls.
func once(call int, f func()) func() {
	return func() {
		if call--; call == 0 {
			f()
		}
	}
}

func TestASingleAllocationIsCounted(t *testing.T) {
	for name, f := range map[string]func(){
		"an object":       allocate,
		"a byte":          func() { kept = new(byte) },
		"a large object":  func() { kept = new([1 << 20]byte) },
		"deep in a stack": func() { deep(80, allocate) },
	} {
		if n := alloctest.Count(1000, once(500, f)); n != 1 {
			t.Errorf("%s counted %d times", name, n)
		}
	}
	if n := alloctest.Count(10, once(1, allocate)); n != 0 {
		t.Errorf("the warm-up counted %d times", n)
	}
	if n := alloctest.Bytes(allocate); n != 64 && n != 32 {
		t.Errorf("8 ints counted as %d bytes", n)
	}
}

func TestOtherGoroutinesCountOnlyByName(t *testing.T) {
	ask, done := make(chan struct{}), make(chan struct{})
	defer close(ask)
	go func() {
		for range ask {
			deep(50, func() { allocate() })
			done <- struct{}{}
		}
	}()
	elsewhere := func() {
		ask <- struct{}{}
		<-done
	}
	if n := alloctest.Count(100, elsewhere); n != 0 {
		t.Errorf("%d allocations of another goroutine were counted", n)
	}
	if n := alloctest.Count(100, func() { elsewhere(); allocate() }); n != 100 {
		t.Errorf("counted %d of our own 100", n)
	}
	if n := alloctest.CountInside("alloctest_test.allocate", elsewhere); n != 1 {
		t.Errorf("counted %d by name, not 1", n)
	}
}

func TestPoolsAndTheRuntimesCachesAreNotCounted(t *testing.T) {
	pool := sync.Pool{New: func() any { return new([8]int) }}
	if n := alloctest.Count(100, func() { pool.Get() }); n != 0 {
		t.Errorf("refilling a pool counted %d times", n)
	}
	var value atomic.Value
	value.Store(t.Context())
	assert := func() {
		for range 20_000 {
			_, _ = value.Load().(fmt.Stringer)
		}
	}
	if n := alloctest.Bytes(assert); n != 0 {
		t.Errorf("the cache of a type assertion counted as %d bytes", n)
	}
}
