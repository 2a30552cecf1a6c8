package imu

import (
	"fmt"
	"slices"
)

// banked is a chip that hides its identity if an earlier program left it on
// another bank of registers.
type banked interface {
	// leaveBank goes back to the first bank, if the bank register looks like this chip's.
	leaveBank(link *Link) error
}

// leaveBank clears a bank register that holds one of the other banks' values.
func leaveBank(link *Link, register byte, others ...byte) error {
	bank, err := link.peek(register, 1)
	if err != nil || !slices.Contains(others, bank[0]) {
		return err
	}
	return link.Write(register, 0)
}

// locate finds the configured chip, and leaves the link at its address.
func (d *device) locate(link *Link) (Chip, string, error) {
	named := chipNamed(d.config.Chip, d.chips)
	addresses := []uint16{d.config.address(named)}
	if addresses[0] == 0 {
		addresses = slices.DeleteFunc(addressesOf(d.chips), func(a uint16) bool { return d.bus.reserved(d.key, a) })
	}
	var stranger uint16
	for _, link.Address = range addresses {
		chip, model, err := d.recognize(link, named)
		switch {
		case err != nil && !absent(err):
			return nil, "", explain(err)
		case chip != nil:
			return chip, model, nil
		case err == nil:
			stranger = link.Address
		}
	}
	if stranger == 0 {
		return nil, "", d.missing(link, addresses)
	}
	link.Address = stranger
	where := fmt.Sprintf("at 0x%02x on %s", stranger, d.bus.name)
	other, model, identities := examine(*link, d.chips)
	if other != nil {
		return nil, "", fmt.Errorf("the chip %s is not %s but %s: set chip: %s", where, d.config.Chip, model, other.Name())
	}
	return nil, "", fmt.Errorf("something answers %s, but not as an IMU that is known (%s): check chip and address, since real-time clocks also use 0x68", where, identities)
}

func (d *device) recognize(link *Link, named Chip) (Chip, string, error) {
	if named == nil {
		chip, model, err := identify(link, d.chips)
		if chip != nil || err != nil || link.Address != d.identified.Address {
			return chip, model, err
		}
		named = chipNamed(d.identified.Chip, d.chips) // a start that broke off may have left it on another bank
	}
	model, err := named.Identify(link)
	if chip, ok := named.(banked); ok && err == nil && model == "" {
		if err = chip.leaveBank(link); err == nil {
			model, err = named.Identify(link)
		}
	}
	if model == "" || err != nil {
		return nil, "", err
	}
	return named, model, nil
}

// missing says that nothing answers, and where something does.
func (d *device) missing(link *Link, tried []uint16) error {
	if len(tried) != 1 {
		return fmt.Errorf("no IMU answers on %s: check the wiring, the power and the bus number", d.bus.name)
	}
	problem := fmt.Sprintf("nothing answers at 0x%02x on %s", tried[0], d.bus.name)
	for _, link.Address = range addressesOf(d.chips) {
		if link.Address == tried[0] || d.bus.reserved(d.key, link.Address) {
			continue
		}
		if chip, model, _ := identify(link, d.chips); chip != nil {
			return fmt.Errorf("%s, but 0x%02x does (%s): set address: 0x%02x", problem, link.Address, model, link.Address)
		}
	}
	return fmt.Errorf("%s: check the wiring, the power and the bus number", problem)
}

// address is zero if any will do.
func (c Config) address(named Chip) uint16 {
	if c.Address == 0 && named != nil && len(named.Addresses()) > 0 {
		return named.Addresses()[0]
	}
	return uint16(c.Address)
}
