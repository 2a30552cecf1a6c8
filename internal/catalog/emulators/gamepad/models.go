package gamepad

import (
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

// The left stick's axes, on every model.
const (
	LeftX uint16 = 0x00
	LeftY uint16 = 0x01
)

// Model is a pad as one of the kernel's drivers presents it.
type Model struct {
	Name       string
	LeftBumper uint16
	Face       [4]uint16 // the buttons under the right thumb
	RightX     uint16

	vendor    uint16
	bluetooth bool
	hasMotion bool // a second node, which stamps each report
	buttons   []uint16
	axes      []axis
}

type axis struct {
	code     uint16
	min, max int32
	trigger  bool
}

// at returns the value for a position from -1 to 1. A trigger rests at its minimum.
func (a axis) at(position float64) int32 {
	share := (1 - max(-1, min(position, 1))) / 2
	if a.trigger {
		share = max(0, min(position, 1))
	}
	return a.min + int32(math.Round(share*float64(a.max-a.min)))
}

func axes(low, high int32, sticks []uint16, triggerMax int32, triggers ...uint16) (all []axis) {
	for _, code := range sticks {
		all = append(all, axis{code, low, high, false})
	}
	for _, code := range triggers {
		all = append(all, axis{code, 0, triggerMax, true})
	}
	return all
}

func numbered(first uint16, count int) (codes []uint16) {
	for i := range uint16(count) {
		codes = append(codes, first+i)
	}
	return codes
}

// Models has one pad of each layout. The first two are as Linux's hid-playstation
// and xpad make them, and the others are inferred from SDL's database.
var Models = []Model{
	{
		Name: "DualSense Wireless Controller", vendor: 0x054c, bluetooth: true, hasMotion: true,
		LeftBumper: 0x136, Face: [4]uint16{0x130, 0x131, 0x133, 0x134}, RightX: 3,
		buttons: append([]uint16{0x130, 0x131, 0x133, 0x134}, numbered(0x136, 9)...),
		axes:    axes(0, 255, []uint16{0, 1, 3, 4}, 255, 2, 5),
	},
	{
		Name: "Logitech Gamepad F710", vendor: 0x046d,
		LeftBumper: 0x136, Face: [4]uint16{0x130, 0x131, 0x133, 0x134}, RightX: 3,
		buttons: append([]uint16{0x130, 0x131, 0x133, 0x134, 0x136, 0x137}, numbered(0x13a, 5)...),
		axes:    axes(-32768, 32767, []uint16{0, 1, 3, 4}, 255, 2, 5),
	},
	{
		Name: "Xbox Wireless Controller", vendor: 0x045e, bluetooth: true,
		LeftBumper: 0x136, Face: [4]uint16{0x130, 0x131, 0x133, 0x134}, RightX: 2,
		buttons: numbered(0x130, 15), axes: axes(0, 65535, []uint16{0, 1, 2, 5}, 1023, 9, 10),
	},
	{ // an F710 with its switch at D
		Name: "Logitech Cordless RumblePad 2", vendor: 0x046d,
		LeftBumper: 0x124, Face: [4]uint16{0x120, 0x121, 0x122, 0x123}, RightX: 2,
		buttons: numbered(0x120, 12), axes: axes(0, 255, []uint16{0, 1, 2, 5}, 0),
	},
	{ // a Sony pad on a kernel that lacks Sony's driver
		Name: "Sony Interactive Entertainment Wireless Controller", vendor: 0x054c, bluetooth: true,
		LeftBumper: 0x134, Face: [4]uint16{0x130, 0x131, 0x132, 0x133}, RightX: 2,
		buttons: numbered(0x130, 14), axes: axes(0, 255, []uint16{0, 1, 2, 5}, 255, 3, 4),
	},
}

// nodes makes the model's input devices, the pad's own first. Every axis reads 0 until its first report.
func (m Model) nodes(firstNumber int) []*node {
	const accelerometer = 0x06
	nodes := []*node{{Device: evdev.Device{Name: m.Name, Keys: m.buttons}, axes: m.axes}}
	if m.hasMotion {
		motion := evdev.Device{Name: m.Name + " Motion Sensors", Properties: []uint16{accelerometer}, Misc: []uint16{miscTimestamp}}
		nodes = append(nodes, &node{Device: motion, axes: axes(-32768, 32768, numbered(0, 6), 0)})
	}
	for i, n := range nodes {
		n.Path, n.Vendor = fmt.Sprint("/dev/input/event", firstNumber+i), m.vendor
		if m.bluetooth {
			n.Serial = "02:00:00:00:00:01"
		}
		for _, a := range n.axes {
			n.Axes = append(n.Axes, a.code)
		}
		slices.Sort(n.Axes)
	}
	return nodes
}
