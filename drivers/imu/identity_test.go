package imu_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/types/device"
)

func TestAnUnknownIdentityIsPrinted(t *testing.T) {
	for _, chip := range []string{"auto", "mpu6050", "icm42688"} {
		r := newRig(t, 0).attach("mpu6500", 0, emulate.IMUOptions{Identity: 0xB5})
		r.tap(func(address uint16, w, read []byte) error {
			if len(w) > 1 {
				t.Errorf("as %s, the driver wrote % x to a stranger", chip, w)
			}
			err := r.bus.Tx(address, w, read)
			if w[0] == 0x00 {
				read[0] = 0x07 // in place of the emulator's trim value, which is an ICM-20948's identity
			}
			return err
		}).start(map[string]imu.Config{"imu": {Chip: chip}})
		r.await(device.Lost, "at 0x68 on /dev/i2c-1, but not as an IMU that is known (register 0x75 holds 0xB5, 0x00 holds 0x07)", time.Second)
	}
}

func TestTheLongerFramesOfARelativeCountAgainstTheBus(t *testing.T) {
	config := imu.Config{Chip: "mpu6050", Rate: 500}
	for config.BusSpeed = 60_000; ; config.BusSpeed += 1000 {
		fits := true
		imu.CheckAll(map[string]imu.Config{"imu": config}, func(string, string) { fits = false })
		if fits {
			break
		}
	}
	r := newRig(t, config.BusSpeed).attach("icm20602", 0, emulate.IMUOptions{}).start(map[string]imu.Config{"imu": config})
	r.await(device.Lost, "found icm20602, but", time.Second)
}

func TestTheICM42688RunsWithItsSpikeFilter(t *testing.T) {
	r := running(t, "icm42688", imu.Config{Chip: "icm42688"})
	r.neverWas(device.Lost) // although the write that turns it on is not acknowledged
	var got [3]byte
	now := r.clock.Now()
	if err := errors.Join(r.chip.Tx(now, []byte{0x76, 1}, nil), r.chip.Tx(now, []byte{0x7A}, got[:])); err != nil {
		t.Fatal(err)
	}
	if got[0] != 0x83 || got[2] != 0x50 {
		t.Errorf("INTF_CONFIG4 is %#x and INTF_CONFIG6 %#x; want 0x83 and 0x50, as Linux leaves them", got[0], got[2])
	}
}

func TestAutoFindsAChipAgainThatABrokenStartLeftOnAnotherBank(t *testing.T) {
	for chip, bankRegister := range map[string]byte{"icm42688": 0x76, "icm20948": 0x7F} {
		r := newRig(t, 0).attach(chip, 0, emulate.IMUOptions{})
		var brokenUntil time.Duration
		r.tap(func(address uint16, w, read []byte) error {
			if r.clock.Now() < brokenUntil {
				return errors.New("remote I/O error")
			}
			if brokenUntil == 0 && len(w) == 2 && w[0] == bankRegister && w[1] != 0 {
				brokenUntil = r.clock.Now() + 100*time.Millisecond
			}
			return r.bus.Tx(address, w, read)
		}).start(map[string]imu.Config{"imu": {}})
		r.await(device.OK, "", 3*time.Second)
		if brokenUntil == 0 {
			t.Errorf("the start of the %s was not broken: %v", chip, r.healths)
		}
	}
}
