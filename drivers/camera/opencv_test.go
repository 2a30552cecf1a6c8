//go:build opencv

package camera

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/vision"
)

// writeVideo makes five frames at 20 fps, in which a red square moves right.
func writeVideo(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "red square!.avi")
	writer, err := gocv.VideoWriterFile(path, "MJPG", 20, 160, 120, true)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	for i := range 5 {
		picture := gocv.Zeros(120, 160, gocv.MatTypeCV8UC3)
		if err := gocv.Rectangle(&picture, image.Rect(32*i, 40, 32*i+32, 72), color.RGBA{R: 255}, -1); err != nil {
			t.Fatal(err)
		}
		if err := writer.Write(picture); err != nil {
			t.Fatal(err)
		}
		picture.Close()
	}
	return path
}

func isRed(f vision.Frame, x, y int) bool {
	pixel := f.Pixels[3*(y*f.Width+x):]
	return pixel[2] > 200 && pixel[0] < 50
}

func TestAFilePlaysInALoopAtItsOwnRate(t *testing.T) {
	path := writeVideo(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) }))
	defer server.Close()
	for _, address := range []string{path, server.URL + "/video.avi"} {
		source := mustOpen(t, address)
		if got := source.Interval(); got != 50*time.Millisecond {
			t.Errorf("%s: the interval is %v", address, got)
		}
		var frames []vision.Frame
		for range 12 {
			frames = append(frames, mustRead(t, source))
		}
		for i, frame := range frames { // checked last, to show that reading on changes no earlier frame
			if !isRed(frame, 32*(i%5)+16, 56) || isRed(frame, 32*((i+1)%5)+16, 56) {
				t.Errorf("%s: frame %d has the square elsewhere", address, i)
			}
		}
	}
}

func TestPipelinesGiveBGRWhateverTheirFormat(t *testing.T) {
	const red = "videotestsrc pattern=red is-live=true ! video/x-raw,width=70,height=50"
	for pipeline, coloured := range map[string]bool{
		red:                             true,
		red + ",format=BGRx ! appsink":  true,
		red + ",format=GRAY8 ! appsink": false,
	} {
		source := mustOpen(t, pipeline)
		if frame := mustRead(t, source); frame.Width != 70 || isRed(frame, 69, 49) != coloured || source.Interval() != 0 {
			t.Errorf("%s: %d wide, ending in %v", pipeline, frame.Width, frame.Pixels[len(frame.Pixels)-3:])
		}
	}
}

// A USB camera's JPEGs reach cognet in the same form.
func TestAPipelinesJPEGsAreKept(t *testing.T) {
	frame, err := mustOpen(t, "videotestsrc pattern=red ! video/x-raw,width=64,height=48 ! jpegenc ! appsink").Read()
	if err != nil || frame.Pixels != nil || frame.Width != 64 || frame.Height != 48 || !isRed(decoded(t, frame), 60, 40) {
		t.Errorf("got %d×%d with %d bytes of pixels: %v", frame.Width, frame.Height, len(frame.Pixels), err)
	}
}

func TestWhatCannotBeOpenedSaysWhy(t *testing.T) {
	text := filepath.Join(t.TempDir(), "notes.avi")
	if err := os.WriteFile(text, []byte("not a video"), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		text:                      "not a video",
		text + ".missing":         "no such file",
		"/dev/null":               "gives no video",
		"/dev/v4l/by-id/nothing":  "no such device",
		"nosuchelement ! appsink": "plugins are installed",
	} {
		if _, err := OpenCV(clock.NewReal(), "front", Config{Source: address}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

// OpenCV, FFmpeg and GStreamer write to stderr themselves, so this runs in a
// child whose whole output can be searched.
func TestNoLibraryPrintsAPassword(t *testing.T) {
	if host := os.Getenv("CAMERA_TEST_HOST"); host != "" {
		for _, form := range []string{
			"http://admin:hunter2@%s/video?pwd=hunter2", "rtsp://admin:hunter2@%s/hunter2",
			"souphttpsrc location=http://admin:hunter2@%s/ ! jpegdec", "rtspsrc location=rtsp://%s/ user-pw=hunter2 protocols=tcp ! decodebin",
		} {
			_, err := OpenCV(clock.NewReal(), "front", Config{Source: fmt.Sprintf(form, host)})
			fmt.Println("refused:", err)
		}
		return
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer server.Close()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "CAMERA_TEST_HOST="+server.Listener.Addr().String(), "no_proxy=127.0.0.1")
	output, err := child.CombinedOutput()
	if err != nil || strings.Count(string(output), "refused: ") != 4 || strings.Contains(string(output), "<nil>") || strings.Contains(string(output), "hunter2") {
		t.Errorf("%v:\n%s", err, output)
	}
}
