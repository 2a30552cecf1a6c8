package realtime

import (
	"log/slog"
	"runtime"
	"strings"
	"testing"
)

func TestASettingThatIsRefusedSaysWhatToDo(t *testing.T) {
	done := make(chan string)
	go func() {
		var logged strings.Builder
		absent := runtime.NumCPU() + 900
		Settings{Priority: 100, CPU: &absent}.Apply(slog.New(slog.NewTextHandler(&logged, nil)))
		done <- logged.String()
	}()
	if got := <-done; !strings.Contains(got, "LimitRTPRIO=100") || !strings.Contains(got, "running on any core") {
		t.Errorf("the log is:\n%s", got)
	}
}

func TestProcessorsGrowToTheLargestNeedAndDoNotAddUp(t *testing.T) {
	given := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(given)
	for _, blocked := range []int{3, 3, 1} {
		AddProcessors(blocked)
		if got := runtime.GOMAXPROCS(0); got != given+3 {
			t.Errorf("after %d more: %d processors, from %d", blocked, got, given)
		}
	}
}
