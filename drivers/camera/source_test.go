package camera

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/vision"
)

func TestSourcesAreToldApart(t *testing.T) {
	for source, want := range map[string]target{
		"0":                         {kindDevice, "/dev/video0"},
		" /dev/v4l/by-id/usb-cam ":  {kindDevice, "/dev/v4l/by-id/usb-cam"},
		"clips/go!.mp4":             {kindFile, "clips/go!.mp4"},
		"rtsp://me:a! b@camera/1":   {kindURL, "rtsp://me:a! b@camera/1"},
		"videotestsrc ! appsink":    {kindPipeline, "videotestsrc ! appsink"},
		"videotestsrc ! videoflip":  {kindPipeline, "videotestsrc ! videoflip" + appSink},
		"csi:pi":                    {kindPipeline, "libcamerasrc ! video/x-raw,format=NV12,width=640,height=480,framerate=30/1" + appSink + " sync=false"},
		"csi:pi:/base/soc/imx219@1": {kindPipeline, `libcamerasrc camera-name="/base/soc/imx219@1" ! video/x-raw,format=NV12,width=640,height=480,framerate=30/1` + appSink + " sync=false"},
		"csi:jetson:1": {kindPipeline, "nvarguscamerasrc sensor-id=1 ! video/x-raw(memory:NVMM),width=640,height=480,framerate=30/1" +
			" ! nvvidconv ! video/x-raw,format=BGRx" + appSink + " sync=false"},
	} {
		config := Config{Source: source}
		config.SetDefaults()
		if got, err := config.target(); got != want || err != nil || config.IsFile() != (want.kind == kindFile) {
			t.Errorf("%q: got %v, %v", source, got, err)
		}
	}
}

func TestEveryBadValueIsReported(t *testing.T) {
	var keys []string
	config := Config{Source: "csi:rpi", Width: 1 << 20, Height: -1, FPS: 0.1, Format: "jpg", PreviewWidth: 1, PreviewFPS: 100}
	config.Check(func(key, _ string) { keys = append(keys, key) })
	if got := strings.Join(keys, " "); got != "source width height fps preview_width preview_fps format" {
		t.Errorf("got %s", got)
	}
	(&Config{Source: "0", Format: "mjpeg"}).Check(func(key, problem string) { t.Error(key, problem) })
}

func TestRedactedKeepsTheHostAndNoSecret(t *testing.T) {
	for source, want := range map[string]string{
		"/dev/video0":                                      "/dev/video0",
		"csi:pi:/base/soc/imx219@10":                       "csi:pi:/base/soc/imx219@10",
		"rtsp://admin:hunter2@camera:554":                  "rtsp://camera:554",
		"rtsp://admin:p@ss/hun ter2@camera/live":           "rtsp://...",
		"http://camera/video.cgi?user=admin&pwd=hun ter2":  "http://camera/...",
		"http://camera/video.cgi?pwd=hun@ter2":             "http://...",
		"rtsp://camera/user=admin_password=hunter2":        "rtsp://camera/...",
		`rtspsrc location=rtsp://camera user-pw="a b" ! x`: "rtspsrc location=rtsp://camera user-pw=... ! x",
		"rtspsrc location=rtsp://a:b@camera/1 ! decodebin": "rtspsrc location=rtsp://camera/... ! decodebin",
	} {
		if got := (Config{Source: source}).Redacted(); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestAMistypedSourceShowsNoPassword(t *testing.T) {
	for _, source := range []string{
		"admin:hunter2@camera/live",
		"/home/pi/rtsp:/admin:a@hunter2@camera/live",
		"rtsp://admin:hunter2/live",
		"rtsp://camera@admin:hunter2",
		"rtsp://camera:554&password=hunter2",
		"rtspsrc location=rtsp://admin:hunter2 hunter2@camera/1 ! decodebin",
		`rtspsrc location="rtsp://admin:hunter2\"hunter2@camera/1" ! decodebin`,
		`rtspsrc user-pw="a\" hunter2" ! decodebin`,
		`rtspsrc user-pw=a\ hunter2 ! decodebin`,
		`souphttpsrc extra-headers="h, Authorization=\"Bearer hunter2\"" ! jpegdec`,
	} {
		if got := (Config{Source: source}).Redacted(); strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func FuzzRedacted(f *testing.F) {
	f.Add("p@ss", "/ ?")
	f.Add("", "\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		password := before + "hunter2" + after
		for _, source := range []string{"rtsp://admin:" + password + "@camera/live", "http://camera/video?pwd=" + password} {
			config := Config{Source: source}
			if _, err := config.target(); err != nil || strings.Contains(config.Redacted(), "hunter2") {
				t.Errorf("%q became %q: %v", source, config.Redacted(), err)
			}
		}
	})
}

func TestAMissingDeviceListsThosePresent(t *testing.T) {
	dev := t.TempDir()
	present := filepath.Join(dev, "video2")
	if err := os.WriteFile(present, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := checkDevice(filepath.Join(dev, "video0"), dev); err == nil || !strings.HasSuffix(err.Error(), "one of "+present) {
		t.Errorf("got %v", err)
	}
	if err := checkDevice(present, dev); err != nil {
		t.Error(err)
	}
}

func TestTheKernelsStampGivesTheCaptureTime(t *testing.T) {
	const ms = time.Millisecond
	var times captureTimes
	for _, c := range []struct{ stamp, kernelNow, now, want time.Duration }{
		{9000 * ms, 9040 * ms, 500 * ms, 460 * ms},
		{9000 * ms, 9080 * ms, 541 * ms, 460 * ms}, // the same frame again
		{0, 9120 * ms, 580 * ms, 580 * ms},
		{0, 9160 * ms, 620 * ms, 620 * ms},
		{time.Hour, 9200 * ms, 660 * ms, 660 * ms},
	} {
		if got := times.convert(c.stamp, c.kernelNow, c.now); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// hanging gives one frame, and then blocks as a cgo call does.
type hanging struct {
	reads   int
	release chan struct{}
	closed  *atomic.Int32
}

func (h *hanging) Read() (vision.Frame, error) {
	if h.reads++; h.reads > 1 {
		<-h.release
	}
	return vision.Frame{Width: h.reads}, nil
}

func (*hanging) Interval() time.Duration { return 0 }

func (h *hanging) Close() error {
	h.closed.Add(1)
	return nil
}

func TestABlockedReadIsLeftBehindAndClosedWhenItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handles, closed atomic.Int32
		release := make(chan struct{})
		open := func(*opening) (Source, error) { return &hanging{release: release, closed: &closed}, nil }
		for range maxBlocked {
			source, err := detach(owner{clock: clock.NewReal()}, &handles, open)
			if err != nil {
				t.Fatal(err)
			}
			began := time.Now()
			first, _ := source.Read()
			_, err = source.Read()
			source.Close()
			if took := time.Since(began); first.Width != 1 || !errors.Is(err, errSilent) || took != stallLimit {
				t.Errorf("%v after %v", err, took)
			}
		}
		if _, err := detach(owner{clock: clock.NewReal()}, &handles, open); !errors.Is(err, errBlocked) || closed.Load() != 0 {
			t.Errorf("got %v, with %d closed during their reads", err, closed.Load())
		}
		close(release)
		synctest.Wait()
		if closed.Load() != maxBlocked || handles.Load() != 0 {
			t.Errorf("%d closed, %d left", closed.Load(), handles.Load())
		}
	})
}

type panicking struct{ hanging }

func (p *panicking) Read() (vision.Frame, error) {
	if p.reads++; p.reads > 1 {
		panic("a strange picture")
	}
	return vision.Frame{}, nil
}

func TestAPanicLosesOnlyTheCamera(t *testing.T) {
	var handles, closed atomic.Int32
	source, err := detach(owner{clock: clock.NewReal()}, &handles, func(*opening) (Source, error) { return &panicking{hanging{closed: &closed}}, nil })
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	for i := range 3 {
		if _, err := source.Read(); i > 0 && (err == nil || !strings.Contains(err.Error(), "a strange picture") || closed.Load() != 1) {
			t.Errorf("read %d: got %v, with %d closed", i, err, closed.Load())
		}
	}
}

func TestAnOpenThatBlocksIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handles, closed atomic.Int32
		release := make(chan struct{})
		_, err := detach(owner{clock: clock.NewReal()}, &handles, func(*opening) (Source, error) {
			<-release
			return &hanging{closed: &closed}, nil
		})
		close(release)
		if synctest.Wait(); !errors.Is(err, errNoFirstFrame) || closed.Load() != 1 || handles.Load() != 0 {
			t.Errorf("got %v, with %d closed and %d left", err, closed.Load(), handles.Load())
		}
	})
}

func TestAStreamThatIsSendingHasLongerForItsKeyFrame(t *testing.T) {
	for _, c := range []struct {
		sending bool
		takes   time.Duration
		want    error
	}{
		{false, 9 * time.Second, nil},
		{false, 11 * time.Second, errNoAnswer},
		{true, 29 * time.Second, nil},
		{true, 31 * time.Second, errNoKeyFrame},
	} {
		synctest.Test(t, func(t *testing.T) {
			var handles atomic.Int32
			source, err := detach(owner{clock: clock.NewReal()}, &handles, func(o *opening) (Source, error) {
				if o.ifLate(errNoAnswer); c.sending {
					o.flowing()
				}
				select {
				case <-time.After(c.takes):
					return &hanging{closed: new(atomic.Int32)}, nil
				case <-o.ctx.Done():
					return nil, o.ctx.Err()
				}
			})
			if err == nil {
				source.Close()
			}
			if synctest.Wait(); !errors.Is(err, c.want) || handles.Load() != 0 {
				t.Errorf("%+v: got %v, with %d calls left behind", c, err, handles.Load())
			}
		})
	}
}

func TestALensThatCannotBeIsReported(t *testing.T) {
	for want, change := range map[string]func(*Lens){
		"":             func(*Lens) {},
		"width height": func(l *Lens) { *l = Lens{FX: 500} },
		"fx fy":        func(l *Lens) { l.FX, l.FY = 3.6, 3.6 }, // millimetres
		"fy":           func(l *Lens) { l.FY = 5000 },
		"cx cy":        func(l *Lens) { l.CX, l.CY = 0, 0.5 },
		"distortion":   func(l *Lens) { l.Distortion[4] = math.NaN() },
	} {
		var keys []string
		lens := Lens{Width: 640, Height: 480, FX: 500, FY: 500, CX: 320, CY: 240}
		change(&lens)
		lens.Check(func(key, _ string) { keys = append(keys, key) })
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
