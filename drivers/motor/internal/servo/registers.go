package servo

import "encoding/binary"

// Registers is a run of a servo's control table, read from address First.
type Registers struct {
	First int
	Data  []byte
}

// U8 is the byte at an address.
func (r Registers) U8(address int) byte { return r.Data[address-r.First] }

// U16 is the two bytes at an address.
func (r Registers) U16(address int) uint16 {
	return binary.LittleEndian.Uint16(r.Data[address-r.First:])
}

// I32 is the signed four bytes at an address.
func (r Registers) I32(address int) int32 {
	return int32(binary.LittleEndian.Uint32(r.Data[address-r.First:]))
}

// Registers reads a run of one servo's control table.
func (b *Bus) Registers(id byte, first, size int) (Registers, error) {
	data, err := b.Read(id, first, size)
	return Registers{first, data}, err
}
