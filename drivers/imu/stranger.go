package imu

import (
	"fmt"
	"slices"
	"strings"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
)

// Strangers says what the identity registers hold at each IMU's address where
// something answers that is no known chip. It only reads. It is for cognet's own use.
func Strangers(bus i2c.Bus, clock drivers.Clock, own ...Chip) map[uint16]string {
	strangers := map[uint16]string{}
	chips := chipTable(own)
	for _, address := range addressesOf(chips) {
		if chip, _, identities := examine(Link{Bus: bus, Address: address, Clock: clock}, chips); chip == nil && identities != "" {
			strangers[address] = identities
		}
	}
	return strangers
}

// examine identifies a chip, and also puts into words what it read on the way.
func examine(link Link, chips []Chip) (chip Chip, model, identities string) {
	bus := &readLog{Bus: link.Bus}
	link.Bus = bus
	chip, model, _ = identify(&link, chips)
	if len(bus.reads) > 0 {
		identities = "register " + strings.Join(bus.reads, ", ")
	}
	return chip, model, identities
}

// readLog keeps each register that is read, with its value, once.
type readLog struct {
	i2c.Bus
	reads []string
}

func (b *readLog) Tx(address uint16, w, r []byte) error {
	if err := b.Bus.Tx(address, w, r); err != nil {
		return err
	}
	if read := fmt.Sprintf("0x%X holds 0x%X", w, r); len(w) > 0 && len(r) > 0 && !slices.Contains(b.reads, read) {
		b.reads = append(b.reads, read)
	}
	return nil
}
