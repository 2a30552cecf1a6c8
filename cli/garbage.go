package cli

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/cognet-robot/cognet/robot"
)

// garbageRoom returns an array to keep, untouched, while a robot runs. A camera leaves megabytes of
// pictures behind each second, and Go collects garbage whenever the heap has doubled, which for a robot's
// small heap is several times a second. The array counts as heap, so that much more may gather. Raising
// GOGC would do the same, but would multiply a heap that is large already.
//
// Whoever has set GOGC or a memory limit has chosen for themselves, and gets no array.
func garbageRoom(config *robot.Config) []byte {
	limited := debug.SetMemoryLimit(-1) != math.MaxInt64 // a negative limit only asks
	if len(config.Cameras) == 0 || limited || os.Getenv("GOGC") != "" {
		return nil
	}
	return make([]byte, 16<<20)
}
