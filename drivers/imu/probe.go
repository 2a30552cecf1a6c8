package imu

import (
	"fmt"
	"slices"
	"strings"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
)

// Found is an IMU that answered a probe.
type Found struct {
	Address uint16
	Chip    string // for the config's `chip` key
	Model   string // what the part says it is, which may be a relative of Chip
}

// Probe looks for the built-in chips and the given ones at each of their
// addresses. It only reads, so it is safe on a bus with other parts on it. An
// error means that the bus itself does not work.
func Probe(bus i2c.Bus, clock drivers.Clock, own ...Chip) ([]Found, error) {
	var found []Found
	chips := chipTable(own)
	for _, address := range addressesOf(chips) {
		chip, model, err := identify(&Link{Bus: bus, Address: address, Clock: clock}, chips)
		if err != nil && !absent(err) {
			return found, explain(err)
		}
		if chip != nil {
			found = append(found, Found{Address: address, Chip: chip.Name(), Model: model})
		}
	}
	return found, nil
}

func chipNamed(name string, chips []Chip) Chip {
	if i := slices.IndexFunc(chips, func(c Chip) bool { return c.Name() == name }); i >= 0 {
		return chips[i]
	}
	return nil
}

func addressesOf(chips []Chip) (addresses []uint16) {
	for _, chip := range chips {
		for _, address := range chip.Addresses() {
			if !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// identify returns no chip and no error when what answers is unknown.
func identify(link *Link, chips []Chip) (Chip, string, error) {
	for _, chip := range chips {
		if !slices.Contains(chip.Addresses(), link.Address) {
			continue
		}
		model, err := chip.Identify(link)
		if err != nil {
			return nil, "", err
		}
		if exact := chipNamed(model, chips); exact != nil {
			return exact, model, nil
		} else if model != "" {
			return chip, model, nil
		}
	}
	return nil, "", nil
}

// identity looks a one-byte identity register up.
func identity(link *Link, register byte, models map[byte]string) (string, error) {
	id, err := link.peek(register, 1)
	if err != nil {
		return "", err
	}
	return models[id[0]], nil
}

// absent reports whether a transaction failed for want of an acknowledgement.
// periph keeps only the text of the kernel's errors, and controllers differ in
// which one they choose.
func absent(err error) bool {
	text := err.Error()
	return strings.Contains(text, "remote I/O error") || strings.Contains(text, "no such device or address") ||
		strings.Contains(text, "input/output error")
}

// explain adds the likely cause to a bus error.
func explain(err error) error {
	switch {
	case absent(err):
		return fmt.Errorf("%w: check the chip's wiring and power", err)
	case strings.Contains(err.Error(), "timed out"):
		return fmt.Errorf("%w: the bus is stuck: look for a short or a missing pull-up on SDA and SCL, and cycle the chips' power", err)
	}
	return err
}
