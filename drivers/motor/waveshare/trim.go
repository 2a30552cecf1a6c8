package waveshare

import (
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const trimReport = 139

// clearTrim sets aside, until the board restarts, the factors by which it scales each
// side's speed. They are read back, since a garbled T 138 can make one zero.
func clearTrim(w *wire) error {
	var trimmed bool
	for range protocol.Attempts {
		if err := w.link.Send([]byte(askTrim)); err != nil {
			return err
		}
		answered, err := w.listen(slowestInterval+protocol.ReplyTimeout(w.link), func(line []byte) bool {
			o := parseObject(line)
			if o.number("T") != trimReport || !o.within(1, "L", "R") { // an echo has more than 1
				return false
			}
			trimmed = o.number("L") != 1 || o.number("R") != 1
			return true
		})
		if err != nil || answered && !trimmed {
			return err
		}
		if err := w.link.Send([]byte(noTrim)); err != nil {
			return err
		}
	}
	if trimmed {
		return fmt.Errorf("%w when the Waveshare board's trim was read back: check its cable", protocol.ErrBadReply)
	}
	return nil
}
