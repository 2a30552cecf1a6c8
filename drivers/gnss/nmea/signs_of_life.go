package nmea

import (
	"errors"
	"time"
)

// What health says. No text has a count in it, so that a lasting fault is logged once.
var (
	errNoFix   = errors.New("it works, but has no fix: give its antenna a view of the sky, and a few minutes")
	errDamaged = errors.New("sentences arrive damaged: check its cable, and that no other program reads the port")
	errHeldUp  = errors.New("its port went unread for too long, so what waited there was dropped: check the computer's load")

	errNoBytes     = errors.New("no bytes arrive: check its power, and that its TX goes to the port's RX")
	errNoSentences = errors.New("bytes arrive, but no valid sentence: check the baud rate, which cognet scan finds")
	errOnlyUBX     = errors.New("UBX frames arrive, but no valid sentence: turn its NMEA output on, with u-center or ubxtool")
	errNoReports   = errors.New("sentences arrive, but neither GGA nor RMC: turn those on, at least once a second")
	errMalformed   = errors.New("its GGA and RMC sentences are malformed: set it to standard NMEA 0183, and check that no other program reads the port")
	errRepeats     = errors.New("it repeats an old fix with the same time: cycle its power")
)

// lately is long enough to take in an epoch at 1 Hz, and leaves out the tail of the last good one.
const lately = 1250 * time.Millisecond

// signsOfLife notes until when each sign of life counts as recent, to explain a lack of epochs.
type signsOfLife struct {
	anyByte, ubx, badSum, sentence, malformed, report time.Duration

	last [3]byte // the newest bytes, oldest first
}

func (h *signsOfLife) noteByte(now time.Duration, b byte) {
	h.anyByte = now + lately
	// Two bytes of sync would turn up in noise, so the class must be navigation's too.
	if h.last = [3]byte{h.last[1], h.last[2], b}; h.last == [3]byte{0xB5, 0x62, 0x01} {
		h.ubx = now + lately
	}
}

func (h *signsOfLife) noteBadSum(now time.Duration) { h.badSum = now + lately }

func (h *signsOfLife) noteSentence(now time.Duration, s *sentence, wellFormed bool) {
	switch {
	case !s.isReport():
		h.sentence = now + lately
	case wellFormed:
		h.report = now + lately
	default:
		h.malformed = now + lately
	}
}

func (h *signsOfLife) whyNoEpoch(now time.Duration) error {
	switch {
	case now < h.report:
		return errRepeats
	case now < h.malformed:
		return errMalformed
	case now < h.badSum:
		return errDamaged
	case now < h.sentence:
		return errNoReports
	case now < h.ubx:
		return errOnlyUBX
	case now < h.anyByte:
		return errNoSentences
	}
	return errNoBytes
}
