package emulate_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/body"
)

// turningLevel is face up, turning left at 100 °/s.
func turningLevel(time.Duration) emulate.Motion {
	return emulate.Motion{Accel: body.Vec3{Z: 9.80665}, Gyro: body.Vec3{Z: 1.7453293}}
}

func imuOnBus(t *testing.T, name string, options emulate.IMUOptions) (*emulate.I2CBus, *clock.Virtual, uint16) {
	t.Helper()
	chip, err := emulate.NewIMU(name, turningLevel, options)
	if err != nil {
		t.Fatal(err)
	}
	c := clock.NewVirtual()
	t.Cleanup(c.Close)
	bus := emulate.NewI2CBus(c, 0)
	bus.Attach(chip.Address(), chip)
	return bus, c, chip.Address()
}

// Each script is worked out from the chip's register map, with no driver. "6b01"
// writes a register, "3b=0000" reads and compares, and "!" is a brown-out.
func TestIMURegistersMatchTheDatasheets(t *testing.T) {
	for name, script := range map[string]string{
		"mpu6050":  "75=68 6b=40 3f=0000 6b01 3b=000000004000f754 47=332c 1c18 1b18 3f=0800 47=0668 ! 6b=40 3f=0000",
		"mpu9250":  "75=71 6b=01 1a01 1c18 3f=0800 ! 1c=00 3f=4000",
		"icm20948": "00=ea 06=41 0601 7f20 00=00 1407 0107 7f00 2d=000000000800000000000668 ! 06=41",
		"icm42688": "75=47 2d=10 2d=00 1f=8000 4e0f 1f=000000000800000000000668 5066 23=4000 ! 4e=00 23=8000",
		"lsm6ds3":  "0f=69 12=04 1050 115c 20=500000000000950500000000 2c=0940 1054 2c=0108 ! 10=0000",
		"lsm6dsox": "0f=6c 1058 1150 20=0005 26=a52c 2c=0520",
		"bno055":   "00=a0fb320f 0c=0000 3d07 0c=d503 18=4006 3b03 0c=d503 3d00 3b03 3d07 0c=e803 18=2306",
	} {
		bus, c, address := imuOnBus(t, name, emulate.IMUOptions{Noise: 1e-9})
		for _, step := range strings.Fields(script) {
			if step == "!" {
				bus.Reset(address)
			} else {
				sent, expected, _ := strings.Cut(step, "=")
				w, _ := hex.DecodeString(sent)
				got := make([]byte, len(expected)/2)
				if err := bus.Tx(address, w, got); err != nil || hex.EncodeToString(got) != expected {
					t.Errorf("%s: %s gave %x, %v", name, step, got, err)
				}
			}
			if !strings.Contains(step, "=") {
				c.Sleep(150 * time.Millisecond)
			}
		}
	}
}

func TestIMUNoiseAndBiasFollowTheSeed(t *testing.T) {
	sample := func(seed uint64) []byte {
		bus, _, address := imuOnBus(t, "mpu6500", emulate.IMUOptions{Seed: seed, RandomGyroBias: 0.01})
		got := make([]byte, 14)
		if err := bus.Tx(address, []byte{0x3B}, got); err != nil {
			t.Fatal(err)
		}
		return got
	}
	if first, again, other := sample(1), sample(1), sample(2); !bytes.Equal(first, again) || bytes.Equal(first, other) {
		t.Errorf("seed 1 gave %x and %x, and seed 2 %x", first, again, other)
	}
}

func TestI2CTakesWireTimeAndFailsInPeriphsWords(t *testing.T) {
	bus, c, address := imuOnBus(t, "mpu9250", emulate.IMUOptions{})
	try := func(address uint16, want string, takes time.Duration) {
		t.Helper()
		began, got := c.Now(), ""
		if err := bus.Tx(address, []byte{0x3A}, make([]byte, 15)); err != nil {
			got = err.Error()
		}
		if got != want || c.Now()-began != takes {
			t.Errorf("got %q after %v", got, c.Now()-began)
		}
	}
	const burst = 1650 * time.Microsecond
	try(address, "", burst)
	try(0x0C, "sysfs-i2c: remote I/O error", burst) // the magnetometer, with the bypass closed
	bus.Stick(true)
	try(address, "sysfs-i2c: connection timed out", time.Second)
	if err := bus.Tx(0x11, nil, nil); err != nil {
		t.Errorf("an empty transaction gave %v", err)
	}
}

func TestAnUnknownIMUListsTheEmulators(t *testing.T) {
	if _, err := emulate.NewIMU("bmi160", turningLevel, emulate.IMUOptions{}); err == nil || !strings.Contains(err.Error(), "bno055, icm20689") {
		t.Errorf("got %v", err)
	}
}
