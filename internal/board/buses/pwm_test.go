package buses

import (
	"errors"
	"os"
	"strconv"
	"testing"
	"time"
)

func TestNoStepToANewPulseIsRefusedOrStrongerThanBothEnds(t *testing.T) {
	pulses := [][2]int{{4, 0}, {4, 3}, {4, 4}, {10, 0}, {10, 2}, {10, 9}} // period and width
	for _, polarity := range []string{"normal", "inversed"} {
		for _, to := range pulses {
			checkSteps(t, map[string]string{"period": "0", "duty_cycle": "0", "enable": "0", "polarity": polarity}, to[0], to[1])
			for _, from := range pulses {
				for _, enable := range []string{"0", "1"} {
					files := map[string]string{"period": strconv.Itoa(from[0]), "duty_cycle": strconv.Itoa(from[1]), "enable": enable, "polarity": polarity}
					checkSteps(t, files, to[0], to[1])
				}
			}
		}
	}
}

// checkSteps plays the kernel's part, for a channel that has these files.
func checkSteps(t *testing.T, files map[string]string, period, high int) {
	number := func(name string) float64 {
		n, _ := strconv.Atoi(files[name])
		return float64(n)
	}
	share := func() float64 {
		share := number("duty_cycle") / max(number("period"), 1)
		if files["polarity"] == "inversed" {
			share = 1 - share
		}
		return share * number("enable")
	}
	want := float64(high) / float64(period)
	most := max(share(), want)
	for _, step := range pwmSteps(func(name string) string { return files[name] }, time.Duration(period), time.Duration(high)) {
		files[step.name] = step.value
		if number("period") == 0 || number("duty_cycle") > number("period") || share() > most {
			t.Fatalf("on the way to %d of %d, %v led to %v", high, period, step, files)
		}
	}
	if share() != want || number("period") != float64(period) || files["enable"] != "1" {
		t.Fatalf("%d of %d ended as %v", high, period, files)
	}
}

func TestAPWMChannelChangesOnlyWhenItIsSet(t *testing.T) {
	b := fakeBoard(t)
	want := func(settings string) {
		t.Helper()
		folder := b.class + "/pwm/pwmchip2/pwm0"
		if got := attribute(folder, "period") + " " + attribute(folder, "duty_cycle") + " " + attribute(folder, "enable"); got != settings {
			t.Fatalf("the settings are %s, want %s", got, settings)
		}
	}
	pwm, err := b.PWM("2", 0)
	succeed(t, err)
	want("0 0 0")
	succeed(t, pwm.Set(time.Millisecond, time.Microsecond))
	succeed(t, pwm.Close())
	if err := pwm.Set(time.Millisecond, 0); !errors.Is(err, os.ErrClosed) {
		t.Error(err)
	}
	want("1000000 1000 1")
}
