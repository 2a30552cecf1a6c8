package arduino

import (
	"fmt"
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/vectors"
)

func TestArduinoDriverAgreesWithTheVectors(t *testing.T) {
	wheels := []protocol.Channel{{Joint: protocol.Joint{ID: 1, Mode: protocol.Velocity}}, {Joint: protocol.Joint{ID: 2, Mode: protocol.Velocity}}}
	board := func(l *protocol.Link) *sketch { return &sketch{link: l, joints: wheels} }
	read := func(want string) vectors.Play {
		return vectors.Play{Do: func(l *protocol.Link) any {
			r := make([]protocol.Reading, 2)
			err := board(l).Read(r)
			return fmt.Sprint(r[0].Count, r[1].Count, err)
		}, Want: want + " <nil>"}
	}
	vectors.PlayAll(t, "ros_arduino_bridge", map[string]vectors.Play{
		"baud":                   {Do: func(l *protocol.Link) any { protocol.MarkOutOfStep(l); return board(l).resync() }, Want: "<nil>"},
		"encoders":               read("1234 -56"),
		"encoders_int32_limits":  read("2147483647 -2147483648"),
		"still_moving_at_2000ms": read("0 0"),
		"auto_stopped_at_2100ms": read("0 0"),
		"speed_negative":         {Do: func(l *protocol.Link) any { return board(l).Write([]protocol.Target{{Speed: 600}, {Speed: -600}}) }, Want: "<nil>"},
		"stop":                   {Do: func(l *protocol.Link) any { s := board(l); s.moving = true; return s.Write(make([]protocol.Target, 2)) }, Want: "<nil>"},
		"pid":                    {Do: func(l *protocol.Link) any { return board(l).setGains(gains{Kp: 30, Kd: 20, Ko: 100}) }, Want: "<nil>"},
		"raw_pwm_clamps":         {Do: func(l *protocol.Link) any { return board(l).send('o', 300, -128) }, Want: "<nil>"},
	}, "reset_then_read", "fraction_truncates", "missing_argument_is_zero", "unknown", "bare_cr", "lf_only_no_reply", "crlf_tolerated", "lf_before_cr", "last_letter_wins")
}

func FuzzArduinoReplies(f *testing.F) {
	vectors.Seed(f, "ros_arduino_bridge")
	f.Fuzz(func(t *testing.T, received []byte) {
		var counts, again [2]int32
		if !sketchNumbers(received, counts[:]) {
			return
		}
		clean := fmt.Appendf(nil, "e\r%d %d\r\n", counts[0], counts[1])
		if !sketchNumbers(clean, again[:]) || again != counts || sketchBaud(clean, 57600) || sketchNearlyOK(clean) {
			t.Fatalf("%q is misread", clean)
		}
	})
}
