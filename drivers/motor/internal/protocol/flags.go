package protocol

import "strings"

// Flags names the bits of a device's status, lowest first. A bit with no name is ignored.
type Flags []string

// Describe lists the flags that are set.
func (f Flags) Describe(bits uint32) string {
	if bits == 0 {
		return ""
	}
	var set []string
	for bit, name := range f {
		if name != "" && bits>>bit&1 != 0 {
			set = append(set, name)
		}
	}
	return strings.Join(set, ", ")
}
