package sim

import (
	"errors"
	"testing"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

func TestRealAndEmulatedChipsShareABus(t *testing.T) {
	machine, err := build(Hardware{IMUs: map[string]imu.Config{"imu": {Chip: "mpu6500", Bus: "1", Address: 0x69}}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer machine.Close()
	rig, err := build(Hardware{Inventory: inventory.Inventory{{Key: "emulated"}, {Key: "real"}}, IMUs: map[string]imu.Config{"emulated": {Chip: "mpu6050", Bus: "I2C1"}, "real": {Bus: "1", Address: 0x69}}},
		Options{Real: []string{"real"}, Buses: machine})
	if err != nil {
		t.Fatal(err)
	}
	defer rig.Close()
	bus, err := rig.I2C("/dev/i2c-1")
	if err != nil {
		t.Fatal(err)
	}
	const whoAmI = 0x75
	for address, want := range map[uint16]byte{0x68: 0x68, 0x69: 0x70} {
		identity := []byte{0}
		if err := (&i2c.Dev{Bus: bus, Addr: address}).Tx([]byte{whoAmI}, identity); err != nil || identity[0] != want {
			t.Errorf("%#x says it is %#x (%v), want %#x", address, identity[0], err, want)
		}
	}
	if _, err := rig.Fault("nack", "real"); !errors.Is(err, RealError{"real"}) {
		t.Errorf("a fault on the real chip gave %v", err)
	}
}
