package waveshare

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// chassisTypes is those of the ROS firmware, by the number that T 900 gives them.
// The number sets the encoders' counts, the wheel and which way the motors turn.
var chassisTypes = map[int]struct {
	name             string
	wheelCentimetres float64
}{1: {"RaspRover", 25.13}, 2: {"UGV Rover", 25.13}, 3: {"UGV Beast", 16.43}}

const (
	usualChassis = 2 // that the ROS firmware starts with
	setChassis   = 900
	// flashReads is how long the board may take to go through its boot file.
	flashReads = 400 * time.Millisecond
)

// savedChassis is a T 900 in the board's boot file.
type savedChassis struct {
	number, step int  // zero if there is none
	listed       bool // the board answered
}

// errUnlisted is no reason to refuse a board: the config's chassis is then taken on trust.
var errUnlisted = errors.New("the Waveshare board does not list its boot file, so its chassis is not known: with the wheels in the air, check that they turn forwards")

// restoreChassis makes sure that the board runs as the chassis that it has saved,
// and on the ROS firmware that this is the wanted one.
//
// A board skips its boot file if a byte arrives while it starts, as our stops do after
// a brownout, and may then drive backwards. Sending T 900 would write to flash, so
// the board is told to run that one step of its own file again.
func restoreChassis(w *wire, f firmware, wanted int) error {
	saved, err := readSavedChassis(w)
	if err != nil {
		return err
	}
	again, err := readSavedChassis(w) // in place of a checksum
	if err != nil {
		return err
	}
	if again != saved {
		return fmt.Errorf("%w when the Waveshare board listed its boot file: check its cable", protocol.ErrBadReply)
	}
	if f == ros && !saved.listed {
		return errUnlisted
	}
	if has := cmp.Or(saved.number, usualChassis); f == ros && has != wanted {
		return fmt.Errorf(`the Waveshare board is set up as chassis %d (%s), and the config is for %d (%s): if the board is right, set settings: {chassis: %[1]d}; `+
			`otherwise send it {"T":900,"main":%[3]d,"module":0} once, which it saves (module is 1 with an arm, 2 with a pan-tilt)`,
			has, cmp.Or(chassisTypes[has].name, "unknown"), wanted, chassisTypes[wanted].name)
	}
	if saved.step == 0 {
		return nil
	}
	err = protocol.Retry(func() error { return runStep(w, saved.step) })
	switch {
	case !protocol.Missed(err):
		return err
	case f == general: // it says nothing once its debug text has been turned off
		return nil
	}
	return fmt.Errorf("%w when the Waveshare board was told to take up its saved chassis: check its cable", err)
}

func readSavedChassis(w *wire) (saved savedChassis, err error) {
	if err := w.link.Send([]byte(listBootFile)); err != nil {
		return saved, err
	}
	ended, err := w.listen(flashReads, func(line []byte) bool {
		var step int
		if _, err := fmt.Sscanf(string(line), "[StepNum: %d ]", &step); err == nil && step > 0 {
			if o := parseObject(line); o.number("T") == setChassis && o.whole(255, "main") {
				saved = savedChassis{number: int(o.number("main")), step: step}
			}
		}
		return bytes.HasSuffix(line, []byte("ends. ^^^ ^^^ ^^^")) || bytes.HasSuffix(line, []byte("file not found."))
	})
	saved.listed = ended || saved.step != 0
	return saved, err
}

func runStep(w *wire, step int) error {
	if err := w.link.Send(fmt.Appendf(nil, runBootStep, step)); err != nil {
		return err
	}
	ran, err := w.listen(flashReads, func(line []byte) bool {
		return bytes.HasSuffix(line, []byte("same mm_json already saved.")) || bytes.HasSuffix(line, []byte("[step finished]"))
	})
	if err == nil && !ran {
		return protocol.ErrNoReply
	}
	return err
}
