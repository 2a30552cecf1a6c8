package emulate

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"
	"time"
)

func TestArduinoGivesThePWMOfTheRealSketchInEveryFrame(t *testing.T) {
	file, err := os.Open("testdata/sketch-frames.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	frames, err := reader.ReadAll()
	if err != nil || len(frames) == 0 {
		t.Fatal(len(frames), err)
	}
	number := func(text string) float64 {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	motors := testMotors(1, 2)
	a := NewArduino(motors)
	for frame, fields := range frames {
		now := time.Duration(frame)*sketchFrame + sketchFrame/2
		for i, m := range motors {
			m.Shaft.Stall(true) // only the recording moves it
			m.Shaft.MoveTo(m.Shaft.State().Position + number(fields[i]))
		}
		if sent := fields[2]; sent != "" {
			a.Receive(now, []byte(sent+"\r"))
		}
		a.Advance(now + sketchFrame)
		for i, m := range motors {
			if got := math.Round(255 * m.Shaft.State().Drive.Duty); got != number(fields[3+i]) {
				t.Fatalf("frame %d, %q: motor %d has a PWM of %g", frame, fields, i+1, got)
			}
		}
	}
}

func TestAMegaStaysInItsBootloaderWhileBytesCome(t *testing.T) {
	a := NewArduino(testMotors(1, 2))
	a.Mega = true
	answers := func(now time.Duration) bool { return len(a.Receive(now, []byte("b\r"))) > 0 }
	a.Reset(0)
	for now := time.Duration(0); now <= 20*time.Second; now += 4 * time.Second {
		if answers(now) {
			t.Fatalf("it answered at %v", now)
		}
	}
	if !answers(26 * time.Second) {
		t.Fatal("it did not start after a long silence")
	}
	if a.Reset(time.Minute); !answers(time.Minute + time.Second) {
		t.Fatal("it did not start a second after a reset")
	}
}
