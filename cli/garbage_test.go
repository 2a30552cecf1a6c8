package cli

import (
	"math"
	"runtime/debug"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/robot"
)

func TestRoomForGarbageIsOnlyForACameraAndGivesWayToTheUsersSettings(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	one := map[string]camera.Config{"front": {}}
	for name, c := range map[string]struct {
		cameras map[string]camera.Config
		gogc    string
		limit   int64
		want    bool
	}{
		"a camera":   {one, "", math.MaxInt64, true},
		"no camera":  {nil, "", math.MaxInt64, false},
		"GOGC":       {one, "100", math.MaxInt64, false},
		"GOMEMLIMIT": {one, "", 1 << 40, false},
	} {
		t.Setenv("GOGC", c.gogc)
		debug.SetMemoryLimit(c.limit)
		if room := garbageRoom(&robot.Config{Cameras: c.cameras}); (room != nil) != c.want {
			t.Errorf("%s: %d bytes of room", name, len(room))
		}
	}
}
