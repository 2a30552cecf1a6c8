package msg

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"
)

// The bytes are what both rosbags and Foxglove's encoder make of the message.
var (
	known      = TwistStamped{Header{Time{1, 2}, "base_link"}, Twist{Linear: Vector3{X: 0.25}, Angular: Vector3{Z: -0.5}}}
	knownBytes = fromHex("0001000001000000020000000a000000626173655f6c696e6b000000000000000000d03f" + strings.Repeat("00", 38) + "e0bf")
)

func fromHex(text string) []byte {
	data, err := hex.DecodeString(text)
	if err != nil {
		panic(err)
	}
	return data
}

func TestEncodingAlignsAsOtherEncodersDo(t *testing.T) {
	if got := Encode(known); !bytes.Equal(got, knownBytes) {
		t.Errorf("got  %x\nwant %x", got, knownBytes)
	}
}

func TestATwistIsReadInEitherByteOrder(t *testing.T) {
	got, err := DecodeTwist(TwistStampedType, knownBytes)
	if err != nil || got.Twist != known.Twist || got.Header.Stamp != known.Header.Stamp {
		t.Errorf("little-endian: %+v, %v", got, err)
	}
	got, err = DecodeTwist(TwistType, fromHex("000000003fd0"+strings.Repeat("00", 38)+"bfe0000000000000"))
	if err != nil || got != (TwistStamped{Twist: known.Twist}) {
		t.Errorf("big-endian: %+v, %v", got, err)
	}
}

func TestWhatIsNoTwistIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		as   Type
		data []byte
	}{
		"empty":             {TwistType, nil},
		"cut short":         {TwistStampedType, knownBytes[:len(knownBytes)-1]},
		"stamped, as plain": {TwistType, knownBytes},
		"plain, as stamped": {TwistStampedType, Encode(known.Twist)},
		"XCDR2":             {TwistType, append([]byte{0, 7, 0, 0}, make([]byte, 48)...)},
		"an endless frame":  {TwistStampedType, append(fromHex("000100000100000002000000ffffffff"), make([]byte, 52)...)},
	} {
		if got, err := DecodeTwist(c.as, c.data); err == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func FuzzDecodeTwist(f *testing.F) {
	f.Add(knownBytes)
	f.Add(Encode(known.Twist))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, as := range []Type{TwistType, TwistStampedType} {
			got, err := DecodeTwist(as, data)
			if err == nil && data[1] == littleEndian && !bytes.Contains(data, Encode(got.Twist)[preamble:]) {
				t.Errorf("%x does not hold %+v", data, got)
			}
		}
	})
}
