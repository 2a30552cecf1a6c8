package sim

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestARecordingIsCheckedAsFuseChecksIt(t *testing.T) {
	load := func(row string, step int) (recording, error) {
		text := "time,gx,gy,gz,ax,ay,az,mx,my,mz\n"
		for i := range 50 {
			text += fmt.Sprintf("%d,%s,0,16,-41\n", i*step, row)
		}
		path := filepath.Join(t.TempDir(), "log.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadRecording(path, 0)
	}
	played, err := load("0,0,90,0,0,1", 10)
	if err != nil {
		t.Fatal(err)
	}
	during, after := played.at(400*time.Millisecond), played.at(time.Second)
	if math.Abs(during.Gyro.Z-math.Pi/2) > 1e-9 || during.Accel.Z != 9.80665 || math.Abs(during.Mag.Y-16e-6) > 1e-12 || after.Gyro.Z != 0 {
		t.Errorf("the chip feels %+v, and then %+v", during, after)
	}
	if len(played.warnings) != 3 || !strings.Contains(played.warnings[0], `log.csv: "time" moves on by 10`) {
		t.Errorf("warned %q", played.warnings)
	}
	if _, err := load("0,0,0,0,0,16384", 10); err == nil || !strings.Contains(err.Error(), "raw counts") {
		t.Errorf("raw counts: %v", err)
	}
	if _, err := load("0,0,0,0,0,9.8", 1); err == nil || !strings.Contains(err.Error(), "too slow to follow") {
		t.Errorf("a row a second: %v", err)
	}
}
