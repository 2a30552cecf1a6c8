package recording

import (
	"bytes"
	"encoding/json"
)

// Member is one field of a JSON object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Members lists an object's fields in their order. It is false for other JSON.
func Members(object []byte) (members []Member, ok bool) {
	d := json.NewDecoder(bytes.NewReader(object))
	if token, err := d.Token(); err != nil || token != json.Delim('{') {
		return nil, false
	}
	for d.More() {
		var m Member
		token, err := d.Token()
		if m.Name, ok = token.(string); err != nil || !ok || d.Decode(&m.Value) != nil {
			return nil, false
		}
		members = append(members, m)
	}
	return members, true
}

// Lookup returns the value of the member with a name, or nil.
func Lookup(members []Member, name string) json.RawMessage {
	for _, m := range members {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}
