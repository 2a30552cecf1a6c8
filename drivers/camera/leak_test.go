//go:build opencv && matprofile

package camera

import (
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

func TestNoMatLeaks(t *testing.T) {
	settled := func(want int) bool { // closing ends on another goroutine
		pace := time.NewTicker(time.Millisecond)
		defer pace.Stop()
		for deadline := time.Now().Add(time.Minute); gocv.MatProfile.Count() != want && time.Now().Before(deadline); {
			<-pace.C
		}
		return gocv.MatProfile.Count() == want
	}
	for _, address := range []string{"videotestsrc ! jpegenc ! appsink sync=false", "videotestsrc ! video/x-raw,format=GRAY8,width=64,height=48 ! appsink sync=false"} {
		source, err := OpenCV(clock.NewReal(), "front", Config{Source: address})
		if err != nil {
			t.Fatal(err)
		}
		for range 50 {
			mustRead(t, source)
		}
		if !settled(2) {
			t.Errorf("%d Mats while reading %s", gocv.MatProfile.Count(), address)
		}
		source.Close()
	}
	if _, err := OpenCV(clock.NewReal(), "front", Config{Source: "videotestsrc num-buffers=0 ! appsink"}); err == nil {
		t.Error("a source with no frames opened")
	}
	if !settled(0) {
		t.Errorf("%d Mats are left", gocv.MatProfile.Count())
	}
}
