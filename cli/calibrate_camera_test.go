package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/checkerboard"
)

func TestCalibratingACameraSaysWhatIsMissing(t *testing.T) {
	folder := t.TempDir()
	config := filepath.Join(folder, "eye.yaml")
	text := "{version: 1, name: eye, state_dir: " + folder + ", cameras: {front: {source: clip.mp4}, rear: {source: clip.mp4}}}"
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	expect := func(line string, status int, want string) {
		t.Helper()
		var output bytes.Buffer
		got := (&app{stdout: &output, stderr: &output}).execute(t.Context(), strings.Fields(strings.Replace(line, "CONFIG", config, 1)))
		if got != status || !strings.Contains(output.String(), want) {
			t.Errorf("%s: status %d\n%s", line, got, &output)
		}
	}
	expect("calibrate camera CONFIG", 2, "front, rear")
	expect("calibrate camera CONFIG rear --board 9", 2, "inner corners")
	want := "holds no picture"
	if checkerboard.Unavailable() != nil {
		want = "-tags opencv"
	}
	expect("calibrate camera CONFIG rear --from "+folder, 1, want)

	// A robot that has only cameras reads what was saved.
	lens := calibration.Camera{Width: 64, Height: 48, FX: 50, FY: 50, CX: 32, CY: 24, Distortion: make([]float64, 5)}
	if err := calibration.Update(calibration.Path(folder, false), func(f *calibration.File) { f.Cameras["side"] = lens }); err != nil {
		t.Fatal(err)
	}
	expect("check CONFIG", 0, "a calibration of the camera side")
}
