package buses

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

// newChip takes its lines' names in order. 216=NAME skips ahead.
func newChip(number int, label string, base, lines int, names string) *fakeChip {
	c := &fakeChip{name: fmt.Sprint("gpiochip", number), label: label, base: base, names: make([]string, lines)}
	offset := 0
	for name := range strings.FieldsSeq(names) {
		if at, rest, skips := strings.Cut(name, "="); skips {
			offset, _ = strconv.Atoi(at)
			name = rest
		}
		c.names[offset] = name
		offset++
	}
	return c
}

func gpioNames(from, to int) (names string) {
	for n := from; n <= to; n++ {
		names += fmt.Sprintf(" GPIO%d ", n)
	}
	return names
}

// The Pis' names are those in the device trees of Raspberry Pi's kernel. The
// Jetsons' are their headers', as NVIDIA's Jetson.GPIO and their kernels list them.
var boards = map[string]func(*testing.T) *fakeKernel{
	"Pi 3 B+": func(t *testing.T) *fakeKernel {
		return newKernel(t, linux6,
			newChip(0, "pinctrl-bcm2835", 0, 54, "ID_SDA ID_SCL SDA1 SCL1 GPIO_GCLK GPIO5 GPIO6 SPI_CE1_N SPI_CE0_N SPI_MISO SPI_MOSI SPI_SCLK GPIO12 GPIO13 TXD1 RXD1"+
				gpioNames(16, 27)+"HDMI_HPD_N STATUS_LED_G CTS0 RTS0 TXD0 RXD0 40=PWM0_OUT PWM1_OUT ETH_CLK WIFI_CLK SDA0 SCL0"),
			newChip(1, "raspberrypi-exp-gpio", 504, 8, "BT_ON WL_ON PWR_LED_R LAN_RUN NC CAM_GPIO0 CAM_GPIO1 NC"))
	},
	"Pi 4 without names": func(t *testing.T) *fakeKernel {
		return newKernel(t, linux4, newChip(0, "pinctrl-bcm2835", 0, 54, ""), newChip(1, "raspberrypi-exp-gpio", 504, 8, "BT_ON WL_ON PWR_LED_OFF"))
	},
	"Pi 4": func(t *testing.T) *fakeKernel {
		return newKernel(t, linux6, newChip(0, "pinctrl-bcm2711", 512, 58, "ID_SDA ID_SCL"+gpioNames(2, 27)),
			newChip(1, "raspberrypi-exp-gpio", 570, 8, "BT_ON WL_ON PWR_LED_OFF GLOBAL_RESET VDD_SD_IO_SEL CAM_GPIO"))
	},
	"Pi 5": func(t *testing.T) *fakeKernel {
		k := newKernel(t, linux6, pi5Chips(0, 10)...)
		succeed(t, os.Symlink("gpiochip0", k.root+"/dev/gpiochip4"))
		return k
	},
	"early Pi 5": func(t *testing.T) *fakeKernel { return newKernel(t, linux6, pi5Chips(4, 0)...) },
	"Jetson Nano": func(t *testing.T) *fakeKernel {
		return newKernel(t, linux4, newChip(1, "max77620-gpio", 504, 8, ""), newChip(0, "tegra-gpio", 0, 256,
			"12=SPI1_MOSI SPI1_MISO SPI1_SCK SPI1_CS0 SPI0_MOSI SPI0_MISO SPI0_SCK SPI0_CS0 SPI0_CS1 38=GPIO13 149=GPIO01 168=GPIO07 194=GPIO12 200=GPIO11 216=GPIO09"))
	},
	"Orin, JetPack 5": func(t *testing.T) *fakeKernel { return orin(t, 348, 316) },
	"Orin, JetPack 6": func(t *testing.T) *fakeKernel { return orin(t, -1, -1) },
}

func pi5Chips(rp1, others int) []*fakeChip {
	return []*fakeChip{
		newChip(rp1, "pinctrl-rp1", 571, 54, "ID_SDA ID_SCL"+gpioNames(2, 27)+"PCIE_RP1_WAKE FAN_TACH HOST_SDA HOST_SCL ETH_RST_N - 47=2712_WAKE"),
		newChip(others, "gpio-brcmstb@107d508500", 512, 32, "- 2712_BOOT_CS_N 2712_BOOT_MISO 20=PWR_GPIO"),
		newChip(others+1, "gpio-brcmstb@107d508520", 544, 4, "WIFI_SDIO_D0 WIFI_SDIO_D1 WIFI_SDIO_D2 WIFI_SDIO_D3"),
		newChip(others+2, "gpio-brcmstb@107d517c00", 548, 17, "RP1_SDA RP1_SCL RP1_RUN 7=- 2712_WAKE 2712_STAT_LED"),
		newChip(others+3, "gpio-brcmstb@107d517c20", 565, 6, "HDMI0_SCL HDMI0_SDA HDMI1_SCL HDMI1_SDA PMIC_SCL PMIC_SDA"),
	}
}

func orin(t *testing.T, base, alwaysOnBase int) *fakeKernel {
	return newKernel(t, linux6, newChip(0, "tegra234-gpio", base, 164, "PA.00 PA.01 PA.02 105=PQ.05 PQ.06 112=PR.04 144=PAC.06"),
		newChip(1, "tegra234-gpio-aon", alwaysOnBase, 32, "PAA.00 12=PCC.00"))
}

func (k *fakeKernel) chip(number int) *fakeChip {
	return k.chips[fmt.Sprint(k.root, "/dev/gpiochip", number)]
}
