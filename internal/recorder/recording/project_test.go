package recording_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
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

func TestAProjectIsStoredWithoutItsUsersHome(t *testing.T) {
	t.Setenv("HOME", "/home/al/")
	stored, err := json.Marshal(recording.Header{Project: &recording.Project{Dir: "/home/al", Types: "/home/all/types", Workers: []string{"/home/al/a/b.system.py"}}})
	if err != nil {
		t.Fatal(err)
	}
	for home, dir := range map[string]string{"/home/bo": "/home/bo", "/": "~", "": "~"} {
		t.Setenv("HOME", home)
		var read recording.Header
		want := &recording.Project{Dir: dir, Types: "/home/all/types", Workers: []string{dir + "/a/b.system.py"}}
		if err := json.Unmarshal(stored, &read); err != nil || !reflect.DeepEqual(read.Project, want) {
			t.Errorf("at home in %q: %+v, %v", home, read.Project, err)
		}
	}
}
