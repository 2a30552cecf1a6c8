package devname

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// piNames are the names of each line of a Raspberry Pi's GPIO controller, beside
// its number. First is its place on the header (P1) and on a Compute Module 3's
// edge (SO). Then come the functions for which it is the lowest line, as periph
// names them, and what some device trees call it.
var piNames = [...]string{
	0:  "P1_27 SO_3 I2C0_SDA SPI3_CS0 UART2_TX I2C6_SDA ID_SDA ID_SD",
	1:  "P1_28 SO_5 I2C0_SCL SPI3_MISO UART2_RX I2C6_SCL ID_SCL ID_SC",
	2:  "P1_3 SO_9 I2C1_SDA SPI3_MOSI UART2_CTS I2C3_SDA SDA1 PIN3",
	3:  "P1_5 SO_11 I2C1_SCL SPI3_CLK UART2_RTS I2C3_SCL SCL1 PIN5",
	4:  "P1_7 SO_15 CLK0 GPCLK0 SPI4_CS0 UART3_TX GPIO_GCLK",
	5:  "P1_29 SO_17 CLK1 GPCLK1 SPI4_MISO UART3_RX",
	6:  "P1_31 SO_21 CLK2 GPCLK2 SPI4_MOSI UART3_CTS I2C4_SDA",
	7:  "P1_26 SO_23 SPI0_CS1 SPI4_CLK UART3_RTS I2C4_SCL SPI_CE1_N",
	8:  "P1_24 SO_27 SPI0_CS0 UART4_TX SPI_CE0_N",
	9:  "P1_21 SO_29 SPI0_MISO UART4_RX SPI_MISO",
	10: "P1_19 SO_33 SPI0_MOSI UART4_CTS I2C5_SDA SPI_MOSI",
	11: "P1_23 SO_35 SPI0_CLK UART4_RTS I2C5_SCL SPI_SCLK",
	12: "P1_32 SO_45 PWM0 PWM0_OUT PWM0_0 SPI5_CS0 UART5_TX",
	13: "P1_33 SO_47 PWM1 PWM1_OUT PWM0_1 SPI5_MISO UART5_RX",
	14: "P1_8 SO_51 UART0_TX UART1_TX SPI5_MOSI UART5_CTS TXD1",
	15: "P1_10 SO_53 UART0_RX UART1_RX SPI5_CLK UART5_RTS RXD1",
	16: "P1_36 SO_57 UART0_CTS SPI1_CS2 UART1_CTS",
	17: "P1_11 SO_59 UART0_RTS SPI1_CS1 UART1_RTS",
	18: "P1_12 SO_63 I2S_SCK SPI1_CS0 SPI6_CS0",
	19: "P1_35 SO_65 I2S_WS SPI1_MISO SPI6_MISO",
	20: "P1_38 SO_69 I2S_DIN SPI1_MOSI SPI6_MOSI",
	21: "P1_40 SO_71 I2S_DOUT SPI1_CLK SPI6_CLK",
	22: "P1_15 SO_75",
	23: "P1_16 SO_77",
	24: "P1_18 SO_81 SPI3_CS1",
	25: "P1_22 SO_83 SPI4_CS1",
	26: "P1_37 SO_87 SPI5_CS1",
	27: "P1_13 SO_89 SPI6_CS1",

	28: "P5_3 SO_28", 29: "P5_4 SO_30", 30: "P5_5 SO_34", 31: "P5_6 SO_36",
	32: "SO_46", 33: "SO_48", 34: "SO_52", 35: "SO_54", 36: "SO_58", 37: "SO_60", 38: "SO_64", 39: "SO_66",
	40: "AUDIO_2 SO_70 SPI2_MISO PWM1_0",
	41: "AUDIO_1 SO_72 SPI2_MOSI PWM1_1",
	42: "SO_76 SPI2_CLK",
	43: "SO_78 SPI2_CS0",
	44: "SO_82 SPI2_CS1",
	45: "SO_84 SPI2_CS2 SPI0_CS2",
	46: "HDMI_1",
}

// IsPiChip reports whether a label is that of the GPIO chip behind a Raspberry Pi's header.
func IsPiChip(label string) bool {
	return label == "pinctrl-bcm2835" || label == "pinctrl-bcm2711" || label == "pinctrl-rp1"
}

// PiLine returns the line of that chip which a name means on a Raspberry Pi.
func PiLine(name string) (offset int, ok bool) {
	if n, ok := PinNumber(name); ok {
		return n, n < len(piNames)
	}
	name = strings.ToUpper(name)
	offset = slices.IndexFunc(piNames[:], func(names string) bool { return slices.Contains(strings.Fields(names), name) })
	return offset, offset >= 0
}

// PiPullsUp reports whether a Raspberry Pi has a resistor from a line to 3.3 V:
// it has 1.8 kΩ on the two that serve I2C.
func PiPullsUp(offset int) bool { return offset == 2 || offset == 3 }

// MayBePulledUp reports whether a pin's name is one for those two lines. A config
// is often checked away from its robot, so a machine counts as a Pi unless its
// device tree names another board. Root holds /sys and /dev, and is empty for this machine.
func MayBePulledUp(root, name string) bool {
	model := readText(root + "/sys/firmware/devicetree/base/model")
	otherBoard := model != "" && !strings.Contains(model, "Raspberry Pi")
	if offset, ok := PiLine(name); ok {
		return PiPullsUp(offset) && (!otherBoard || strings.HasPrefix(strings.ToUpper(name), "P1_"))
	}
	// The kernel's number for a line, and its position, depend on the machine.
	number, isNumber := PinNumber(name)
	chip, position, _ := strings.Cut(strings.ToLower(name), ":")
	node, err := filepath.EvalSymlinks(root + "/dev/" + filepath.Base(chip))
	var offset int
	_, notPosition := fmt.Sscan(position, &offset)
	return slices.ContainsFunc(NumberedChips(root+"/sys/class/gpio"), func(c NumberedChip) bool {
		byNumber := isNumber && PiPullsUp(number-c.Base)
		byPosition := err == nil && notPosition == nil && PiPullsUp(offset) && c.SharesDeviceWith(filepath.Base(node))
		return IsPiChip(c.Label) && (byNumber || byPosition)
	})
}
