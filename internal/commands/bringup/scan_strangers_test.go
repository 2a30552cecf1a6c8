package bringup

import (
	"strings"
	"testing"
	"time"
)

// unknownChip holds the same value in every register.
type unknownChip byte

func (unknownChip) Reset(time.Duration) {}

func (c unknownChip) Tx(_ time.Duration, _, r []byte) error {
	for i := range r {
		r[i] = byte(c)
	}
	return nil
}

func TestScanPrintsTheIdentityOfAChipThatItDoesNotKnow(t *testing.T) {
	b := newBench(t)
	b.Attach(0x69, unknownChip(0xB5))
	found, _ := b.scan(t, fakeBoard(t, pi), ScanOptions{Buses: []string{"1"}})
	wantText(t, found.Notes, "something answers at 0x69 on /dev/i2c-1, but not as an IMU that is known (register 0x75 holds 0xB5, 0x00 holds 0xB5)")
	if b.wrote || strings.Contains(found.Config, "SDA and SCL") {
		t.Errorf("it wrote to the chip (%v), or blamed the wiring:\n%s", b.wrote, found.Config)
	}
}
