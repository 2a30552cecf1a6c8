//go:build guest

package kernel

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/kernel/internal/usb"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

// felt is slightly tilted and turning, so that no two axes read alike.
var felt = emulate.Motion{Accel: body.Vec3{X: -1, Y: 2, Z: 9.548}, Gyro: body.Vec3{X: -0.05, Y: 0.1, Z: 0.48}}

func connectIMU(t *testing.T) (*emulate.I2CBus, *cable) {
	chip, err := emulate.NewIMU("mpu6050", func(time.Duration) emulate.Motion { return felt }, emulate.IMUOptions{Noise: 0.2})
	must(t, err)
	bus := emulate.NewI2CBus(clock.NewReal(), 400_000)
	bus.Attach(0x68, chip)
	return bus, connect(t, imuPort, usb.I2CAdapter(bus), "/dev/i2c-0")
}

func (r robot) feelsTheTruth() {
	r.t.Helper()
	r.becomes("imu", device.OK, 5*time.Second)
	before := last[body.IMU](r, "imu/body/imu").Time
	var got body.IMU
	within(r.t, time.Second, "a new sample", func() bool {
		got = last[body.IMU](r, "imu/body/imu")
		return got.Time > before
	})
	off := func(a, b body.Vec3) float64 { return math.Hypot(a.X-b.X, math.Hypot(a.Y-b.Y, a.Z-b.Z)) }
	near(r.t, "the error in acceleration", off(got.Accel, felt.Accel), 0, 0.1)
	near(r.t, "the error in the rate of turn", off(got.Gyro, felt.Gyro), 0, 0.01)
}

func TestTheIMUIsReadThroughI2CDev(t *testing.T) {
	bus, adapter := connectIMU(t)
	r := run(t, config, "motors=null", "drive=null", "inputs=null", "cameras=null")
	r.feelsTheTruth()

	t.Log("the chip is taken off the bus")
	bus.Unplug(0x68)
	r.becomes("imu", device.Lost, time.Second)
	within(t, 2*time.Second, "the message to name the address", func() bool {
		return strings.Contains(last[device.Health](r, "imu/device/health").Error, "nothing answers at 0x68")
	})
	bus.Replug(0x68)
	r.feelsTheTruth()

	t.Log("the adapter is unplugged")
	adapter.unplug()
	r.becomes("imu", device.Lost, 3*time.Second) // vhci-hcd lets a transfer in flight time out, after 2 s
	adapter.plug()
	r.feelsTheTruth()
}
