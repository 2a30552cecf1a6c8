//go:build opencv

package camera

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const ms = time.Millisecond

// runFFmpeg returns what the program prints. Each argument is split at its spaces.
func runFFmpeg(t *testing.T, arguments ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.Command("ffmpeg", strings.Fields("-v error -nostdin "+strings.Join(arguments, " "))...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("ffmpeg %v: %v\n%s", arguments, err, &complaints)
	}
	return output
}

func contentsOf(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func meanDifference(a, b []byte) (mean float64) {
	for i := range a {
		mean += float64(max(a[i], b[i])-min(a[i], b[i])) / float64(len(a))
	}
	return mean
}

func TestAClipStandsAsFFmpegShowsIt(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	runFFmpeg(t, "-f lavfi -i testsrc=70x48:d=0.08 -pix_fmt yuv420p -colorspace bt709", folder+"/clip.mp4")
	clip := contentsOf(t, folder+"/clip.mp4")
	matrix := clip[bytes.LastIndex(clip, []byte("tkhd"))+44:]
	turns := [][4]int32{{1, 0, 0, 1}, {0, 1, -1, 0}, {-1, 0, 0, -1}, {0, -1, 1, 0}, {-1, 0, 0, 1}, {1, 0, 0, -1}, {0, 1, 1, 0}, {0, -1, -1, 0}}
	var inputs, outputs []string
	for i, turn := range turns {
		for j, at := range []int{0, 4, 12, 16} {
			binary.BigEndian.PutUint32(matrix[at:], uint32(turn[j]<<16))
		}
		path := write(t, fmt.Sprintf("%s/%d.mp4", folder, i), clip)
		inputs, outputs = append(inputs, "-i", path), append(outputs, fmt.Sprintf("-map %d -frames 1 -pix_fmt bgr24 -f rawvideo %s.bgr", i, path))
	}
	runFFmpeg(t, append(inputs, outputs...)...)
	for i, turn := range turns {
		path := fmt.Sprintf("%s/%d.mp4", folder, i)
		frame := mustRead(t, mustOpen(t, path))
		if off := meanDifference(frame.Pixels, contentsOf(t, path+".bgr")); off > 2 || (frame.Width == 48) != (turn[0] == 0) {
			t.Errorf("%v: %d wide, and off by %.1f levels", turn, frame.Width, off)
		}
	}
}

func intervals(t *testing.T, source Source, count int) (got []time.Duration) {
	for range count {
		mustRead(t, source)
		got = append(got, source.Interval().Round(ms))
	}
	return got
}

func TestAClipIsPacedByItsOwnStampsInAnyContainer(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	// Frames at 0, 0.1, 0.4, 2.9 and 3 s, each stated to last 0.1 s.
	const uneven = `-vf select='eq(n,0)+eq(n,1)+eq(n,4)+gte(n,29)' -vsync vfr`
	files := map[string]string{"a.mp4": "-bf 0", "b.mkv": "", "c.webm": "-c:v libvpx", "d.ts": "-c:v libx264", "e.avi": "-c:v mjpeg", "f.flv": "-c:v libx264"}
	arguments := []string{"-f lavfi -i testsrc=64x48:r=10:d=3.1"}
	for name, codec := range files {
		arguments = append(arguments, uneven, codec, filepath.Join(folder, name))
	}
	runFFmpeg(t, append(arguments, "-frames 3", folder+"/bare.h264", "-frames 3", folder+"/bare.mjpeg")...)
	web := serve(t, http.FileServer(http.Dir(folder)).ServeHTTP)
	want := []time.Duration{100 * ms, 300 * ms, 1000 * ms, 1000 * ms, 500 * ms, 100 * ms, 100 * ms}
	for name := range files {
		for _, address := range []string{filepath.Join(folder, name), web + "/" + name, "file://" + filepath.Join(folder, name)} {
			if got := intervals(t, mustOpen(t, address), 2*len(want)); !slices.Equal(got, slices.Repeat(want, 2)) {
				t.Errorf("%s: got %v", address, got)
			}
		}
	}
	// With no stamps, the rate is the stream's own, or else the config's.
	for name, want := range map[string]time.Duration{"/bare.h264": 100 * ms, "/bare.mjpeg": 33 * ms} {
		if got := intervals(t, mustOpen(t, folder+name), 5); !slices.Equal(got, slices.Repeat([]time.Duration{want}, 5)) {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if frame, err := mustOpen(t, folder+"/e.avi").Read(); err != nil || frame.Pixels != nil || frame.JPEG == nil || frame.Height != 48 {
		t.Errorf("the clip's own JPEG was not handed over: %v", err)
	}
}

func TestSoundAloneIsNotTakenForAVideo(t *testing.T) {
	t.Parallel()
	path := t.TempDir() + "/song.mkv"
	runFFmpeg(t, "-f lavfi -i sine=d=0.1 -c:a flac", path)
	if _, err := tryOpen(path); !strings.Contains(fmt.Sprint(err), "only sound") {
		t.Errorf("got %v", err)
	}
}

func TestTheOptionsThatOpenCVTookFromTheEnvironmentStillCount(t *testing.T) {
	t.Setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;udp|video_size;32x16|pixel_format;gray")
	if frame := mustRead(t, mustOpen(t, write(t, t.TempDir()+"/bare.yuv", make([]byte, 2*32*16)))); frame.Width != 32 {
		t.Errorf("got %d wide", frame.Width)
	}
}
