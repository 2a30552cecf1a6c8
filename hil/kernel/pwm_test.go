//go:build guest

package kernel

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestTheKernelTakesEveryChangeOfAPWMChannel(t *testing.T) {
	const folder = "/sys/class/pwm/pwmchip0/pwm1/"
	set := func(period, high time.Duration) {
		t.Helper()
		pwm, err := board().PWM("80865AC8:00", 1)
		must(t, err)
		must(t, pwm.Set(period, high))
		must(t, pwm.Close())
		for name, want := range map[string]any{"period": int(period), "duty_cycle": int(high), "enable": 1, "polarity": "normal"} {
			if got, err := os.ReadFile(folder + name); string(got) != fmt.Sprintln(want) {
				t.Errorf("%s is %q, and should be %v (%v)", name, got, want, err)
			}
		}
	}
	set(20*time.Millisecond, 1500*time.Microsecond)
	set(50*time.Microsecond, 50*time.Microsecond) // a period below the old width
	set(time.Millisecond, 900*time.Microsecond)   // a width above the old period
	must(t, os.WriteFile(folder+"polarity", []byte("inversed"), 0))
	set(time.Millisecond, 0)
}
