package clock

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestVirtualTasksRunInTimeOrder(t *testing.T) {
	c := NewVirtual()
	defer c.Close()
	var log []string
	for _, period := range []time.Duration{3, 2} {
		c.Go(func() {
			for {
				c.Sleep(period)
				log = append(log, fmt.Sprintf("%d@%d", period, c.Now()))
			}
		})
	}
	c.Sleep(7)
	if want := []string{"2@2", "3@3", "2@4", "3@6", "2@6"}; !slices.Equal(log, want) || c.Now() != 7 {
		t.Fatalf("got %v at %d, want %v at 7", log, c.Now(), want)
	}
}

func TestSignalWakesItsWaiterAndIsTakenOnce(t *testing.T) {
	for name, c := range map[string]Clock{"real": NewReal(), "virtual": NewVirtual()} {
		s := c.NewSignal()
		c.Go(s.Notify)
		if !s.Wait(time.Hour) || c.Now() >= time.Hour {
			t.Errorf("%s: the notification did not end the wait", name)
		}
		if s.Wait(time.Millisecond) {
			t.Errorf("%s: one notification ended two waits", name)
		}
	}
}

func TestCloseUnwindsWaitingTasks(t *testing.T) {
	c := NewVirtual()
	unwound := false
	c.Go(func() {
		defer func() { unwound = true }()
		c.Sleep(time.Hour)
		t.Error("the task ran on")
	})
	c.Sleep(time.Second)
	c.Close()
	if !unwound {
		t.Fatal("the deferred call did not run")
	}
}
