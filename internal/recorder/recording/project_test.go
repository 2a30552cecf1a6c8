package recording_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func TestAProjectIsFoundWhereItWasCopiedTo(t *testing.T) {
	copied := t.TempDir()
	if err := os.CopyFS(copied, fstest.MapFS{"configs/robot.yaml": {}, "src/vision/detect.system.py": {}}); err != nil {
		t.Fatal(err)
	}
	recorded := recording.Project{Dir: "/home/pi/rover/configs", Types: "/home/pi/rover/types", Workers: []string{"/home/pi/rover/src/vision/detect.system.py"}}
	for folder, want := range map[string]int{".": 1, "configs": 1, "elsewhere": 0} {
		moved, found := recorded.Under(filepath.Join(copied, folder))
		if found != want || found > 0 && (moved.Dir != filepath.Join(copied, "configs") || moved.Types != filepath.Join(copied, "types")) {
			t.Errorf("under %s: %+v, with %d files", folder, moved, found)
		}
	}
}
