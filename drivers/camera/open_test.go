package camera

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/types/vision"
)

func tryOpen(address string) (Source, error) {
	return Undecoded(clock.NewReal(), "front", Config{Source: address})
}

func mustOpen(t *testing.T, address string) Source {
	t.Helper()
	source, err := tryOpen(address)
	if err != nil {
		t.Fatalf("%s: %v", address, err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}

// mustRead returns a frame with pixels.
func mustRead(t *testing.T, source Source) vision.Frame {
	t.Helper()
	frame, err := source.Read()
	if err != nil || frame.Time <= 0 {
		t.Fatalf("a frame from %v: %v", frame.Time, err)
	}
	return decoded(t, frame)
}

func decoded(t *testing.T, frame vision.Frame) vision.Frame {
	t.Helper()
	if frame.JPEG != nil {
		image, err := photo.Photo{JPEG: frame.JPEG}.Decoded()
		if err != nil {
			t.Fatal(err)
		}
		frame.Pixels = image.Pixels
	}
	if len(frame.Pixels) != 3*frame.Width*frame.Height {
		t.Fatalf("%d bytes for %d×%d", len(frame.Pixels), frame.Width, frame.Height)
	}
	return frame
}

// widths reads some frames. Tests tell their pictures apart by width.
func widths(t *testing.T, source Source, count int) (got []int) {
	t.Helper()
	for range count {
		got = append(got, mustRead(t, source).Width)
	}
	return got
}

func jpegOf(width int) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, 16)), nil) // a buffer takes any write
	return file.Bytes()
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	return server.URL
}

func TestAFolderPlaysInALoopPastWhatIsNoPicture(t *testing.T) {
	var other bytes.Buffer
	if err := png.Encode(&other, image.NewGray(image.Rect(0, 0, 20, 30))); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for name, data := range map[string][]byte{"9.JPG": jpegOf(90), "10.jpg": jpegOf(10), "11.jpg": nil, "20.jpg": other.Bytes(), "index.csv": jpegOf(1)} {
		write(t, filepath.Join(folder, name), data)
	}
	for path, want := range map[string][]int{"": {90, 10, 20, 90}, "/*.jpg": {10, 20, 10, 20}, "/9.JPG": {90, 90, 90, 90}} {
		source := mustOpen(t, folder+path)
		if got := widths(t, source, 4); !slices.Equal(got, want) || source.Interval() != time.Second/30 || (Config{Source: folder + path}).NeedsOpenCV() {
			t.Errorf("%q: got %v, every %v", path, got, source.Interval())
		}
	}
	if frame, _ := mustOpen(t, folder).Read(); frame.Pixels != nil || !bytes.Equal(frame.JPEG, jpegOf(90)) {
		t.Error("the file's own JPEG was not handed over")
	}
	if _, err := tryOpen(folder + "/11.jpg"); !strings.Contains(fmt.Sprint(err), `"11.jpg": it is empty`) {
		t.Errorf("got %v", err)
	}
}

func TestADamagedPictureIsPassedOverAndNamedOnce(t *testing.T) {
	folder, whole := t.TempDir(), jpegOf(640)
	holed := slices.Concat(whole[:len(whole)-40], whole[len(whole)-2:])
	for name, data := range map[string][]byte{"1.jpg": jpegOf(10), "2.jpg": holed, "3.jpg": nil, "4.jpg": jpegOf(40)} {
		write(t, filepath.Join(folder, name), data)
	}
	var log bytes.Buffer
	source, err := owner{clock: clock.NewReal(), log: slog.New(slog.NewTextHandler(&log, nil))}.open("front", Config{Source: folder})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	if got := widths(t, source, 4); !slices.Equal(got, []int{10, 40, 10, 40}) {
		t.Errorf("got %v", got)
	}
	if got := log.String(); strings.Count(got, "2.jpg") != 1 || strings.Count(got, "3.jpg") != 1 {
		t.Errorf("the log is %q", got)
	}
}

func TestASnapshotIsFetchedForEachFrameAtTheConfiguredRate(t *testing.T) {
	var asked atomic.Int32
	source := mustOpen(t, serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(jpegOf(int(asked.Add(1)))) }))
	if got := widths(t, source, 3); !slices.Equal(got, []int{1, 2, 3}) || source.Interval() != time.Second/30 {
		t.Errorf("got %v, every %v", got, source.Interval())
	}
}

func TestAnMJPEGStreamIsFollowedThroughItsSizesAndLetGoWhenItStalls(t *testing.T) {
	t.Parallel()
	left := make(chan struct{})
	source := mustOpen(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		for _, width := range []int{32, 64, 16} {
			fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\n\r\n%s", jpegOf(width))
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(left)
	}))
	if got := widths(t, source, 3); !slices.Equal(got, []int{32, 64, 16}) || source.Interval() != 0 {
		t.Errorf("got %v, every %v", got, source.Interval())
	}
	if _, err := source.Read(); !errors.Is(err, errSilent) {
		t.Errorf("got %v", err)
	}
	source.(*detached).cancel() // as Close does
	<-left
}

// supervised runs the real camera at an address, as a robot does.
func supervised(t *testing.T, address string, log io.Writer) *drivers.Supervisor {
	machine := clock.NewReal()
	env := drivers.Env{Clock: machine, Log: slog.New(slog.NewTextHandler(log, nil))}
	supervisor := drivers.NewSupervisor(machine, env.Log)
	if _, _, err := New(env, supervisor, map[string]Config{"front": {Source: address}}, nil); err != nil {
		t.Fatal(err)
	}
	supervisor.Start()
	return supervisor
}

func TestAShutdownDoesNotWaitForACameraToOpen(t *testing.T) {
	asked := make(chan struct{})
	supervisor := supervised(t, serve(t, func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}), io.Discard)
	<-asked
	if stuck := supervisor.Stop(firstFrameLimit / 2); stuck != nil {
		t.Errorf("%v did not close", stuck)
	}
}

func TestOpenCVGivesPixelsEvenWhereTheSourceHasAJPEG(t *testing.T) {
	var data bytes.Buffer
	file := filepath.Join(t.TempDir(), "1.jpg")
	if err := errors.Join(jpeg.Encode(&data, image.NewGray(image.Rect(0, 0, 32, 16)), nil), os.WriteFile(file, data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	source, err := OpenCV(clock.NewReal(), "front", Config{Source: file})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	if frame, err := source.Read(); err != nil || len(frame.Pixels) != 3*32*16 || len(frame.JPEG) == 0 {
		t.Errorf("got %d bytes of pixels and %d of JPEG, %v", len(frame.Pixels), len(frame.JPEG), err)
	}
}
