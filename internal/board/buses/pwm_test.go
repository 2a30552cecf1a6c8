package buses

import (
	"errors"
	"os"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestNoStepToANewPulseIsRefusedOrStrongerThanBothEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		oldPeriod, period := rapid.IntRange(0, 20).Draw(t, "old period"), rapid.IntRange(1, 20).Draw(t, "period")
		high := rapid.IntRange(0, period).Draw(t, "high")
		files := map[string]string{
			"period": strconv.Itoa(oldPeriod), "duty_cycle": strconv.Itoa(rapid.IntRange(0, oldPeriod).Draw(t, "old width")),
			"enable":   strconv.Itoa(rapid.IntRange(0, min(oldPeriod, 1)).Draw(t, "enabled")),
			"polarity": rapid.SampledFrom([]string{"normal", "inversed"}).Draw(t, "polarity"),
		}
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
			if files[step.name] = step.value; number("period") == 0 || number("duty_cycle") > number("period") || share() > most {
				t.Fatalf("%v led to %v", step, files)
			}
		}
		if share() != want || number("period") != float64(period) || files["enable"] != "1" {
			t.Fatalf("it ended at %v", files)
		}
	})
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
