package devname

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPinHasOneNameWhereEveryBoardAgrees(t *testing.T) {
	for want, names := range map[string]string{
		"GPIO17": "17 gpio17 P1_11 p1_11 UART0_RTS", "GPIO2": "SDA1 I2C1_SDA P1_3", "GPIO1004": "1004",
		"GPIO09": "gpio09", "SPI1_MOSI": "SPI1_MOSI", "PQ.05": "pq.05", "P1_6": "P1_6", // a Jetson's names, and ground
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Pin(name); got != want {
				t.Errorf("%s is %s", name, got)
			}
		}
	}
}

// machine has a device tree's model, and one chip whose lines are numbered from 571.
func machine(t *testing.T, model, label string) string {
	root := t.TempDir()
	for name, text := range map[string]string{
		"sys/firmware/devicetree/base/model": model + "\x00", "dev/gpiochip0": "", "dev/gpiochip10": "",
		"sys/class/gpio/gpiochip571/base": "571\n", "sys/class/gpio/gpiochip571/ngpio": "54\n",
		"sys/class/gpio/gpiochip571/label": label + "\n", "sys/class/gpio/gpiochip571/device/gpiochip0/dev": "254:0\n",
	} {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal(path)
		}
	}
	if err := os.Symlink("gpiochip0", root+"/dev/gpiochip4"); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestThePisPulledUpPinsAreKnownByEveryName(t *testing.T) {
	const anywhere = "GPIO2 gpio3 2 3 SDA1 SCL1 I2C1_SDA I2C1_SCL SPI3_MOSI UART2_RTS I2C3_SDA PIN3 "
	const onThisPi = "GPIO573 574 gpiochip0:2 gpiochip4:3 "
	const never = "GPIO17 GPIO4 GPIO1 P1_7 P1_2 GPIO20 GPIO02 GPIO572 GPIO575 gpiochip0:4 gpiochip10:2 gpiochip0: PQ.05 "
	for name, c := range map[string]struct{ root, refused, accepted string }{
		"a laptop": {t.TempDir(), anywhere + "P1_3 P1_5", onThisPi + never},
		"a Pi 5":   {machine(t, "Raspberry Pi 5 Model B Rev 1.0", "pinctrl-rp1"), anywhere + onThisPi + "P1_3 P1_5", never},
		"a Jetson": {machine(t, "NVIDIA Jetson Nano Developer Kit", "tegra-gpio"), "P1_3 P1_5", anywhere + onThisPi + never},
	} {
		for pins, want := range map[string]bool{c.refused: true, c.accepted: false} {
			for pin := range strings.FieldsSeq(pins) {
				if MayBePulledUp(c.root, pin) != want {
					t.Errorf("on %s, that %s is pulled up should be %v", name, pin, want)
				}
			}
		}
	}
}

func FuzzPin(f *testing.F) {
	for _, name := range []string{"p1_11", "GPIO09", "0", "gpiochip0:2"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if once := Pin(name); Pin(once) != once {
			t.Fatalf("%q is %q, and then %q", name, once, Pin(once))
		}
	})
}
