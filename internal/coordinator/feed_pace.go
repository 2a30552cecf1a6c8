package coordinator

import (
	"bytes"
	"slices"
	"sync"
	"time"
)

const (
	// overdue is how much longer than a probe a message may take before frames are left out.
	overdue = 95 * time.Millisecond
	// pictureDelay is how much longer than a probe pictures may make a frame take.
	pictureDelay  = 70 * time.Millisecond
	probeInterval = time.Second
	maxInFlight   = 32               // messages
	longestSilent = 10 * time.Second // after which a page's place is given up

	// The bytes of pictures in one frame.
	leastShare = 256
	firstShare = 2 << 10
	mostShare  = 64 << 10
)

// ack is what a page sends when it has taken in a message, and may send again at any time.
type ack struct {
	Count  uint64  `json:"ack"`     // how many messages it has had, probes too
	PageMS float64 `json:"page_ms"` // its own clock, which means nothing here
}

// parseAck takes nothing but an acknowledgement, so that it cannot swallow a stop.
func parseAck(text []byte) (a ack, ok bool) {
	ok = bytes.HasPrefix(text, []byte(`{"ack":`)) && decodeObject(text, &a) == nil
	return a, ok
}

// echo pairs the two clocks: the page's had passed PageMS when the robot's read RobotMS.
// All that the page sent before then had been queued, too.
type echo struct {
	PageMS  float64 `json:"page_ms"`
	RobotMS int64   `json:"robot_ms"`
}

// pace decides how much a link may be given, so that nothing waits in its buffers.
//
// An empty message on an idle link, the probe, measures the link's length. Whatever a
// message takes beyond that, it spent behind other bytes. So a long link may have many
// frames on their way, and a narrow one only one.
type pace struct {
	mu        sync.Mutex
	inFlight  []flight // oldest first
	acked     uint64
	echo      *echo
	roundTrip time.Duration // of the latest probe, or of any quicker message since
	probeDue  time.Duration
	wasSlow   bool // the last frame took over pictureDelay
	share     int  // zero before the first frame
}

type flight struct {
	sent     time.Duration
	probe    bool
	pictures int // bytes
}

// turn is what may be sent at one moment.
type turn struct {
	silent bool // nothing, ever again
	wait   bool // nothing yet
	probe  bool // a probe must go before the frame
	share  int  // the most bytes of pictures in the frame
	echo   *echo
}

func (p *pace) turn(now time.Duration) turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.share == 0 {
		p.share = firstShare
	}
	if len(p.inFlight) == 0 {
		return turn{probe: now >= p.probeDue, share: p.share, echo: p.echo}
	}
	waited := now - p.inFlight[0].sent
	wait := waited > p.roundTrip+overdue || len(p.inFlight) >= maxInFlight
	return turn{silent: waited > longestSilent, wait: wait, share: p.share, echo: p.echo}
}

func (p *pace) sendProbe(now time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inFlight, p.probeDue = append(p.inFlight, flight{sent: now, probe: true}), now+probeInterval
}

func (p *pace) sendFrame(now time.Duration, pictures int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inFlight = append(p.inFlight, flight{sent: now, pictures: pictures})
}

// acknowledge ignores a count that goes back, or is beyond what was sent.
func (p *pace) acknowledge(a ack, now time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.Count < p.acked || a.Count-p.acked > uint64(len(p.inFlight)) {
		return
	}
	landed := int(a.Count - p.acked)
	for _, f := range p.inFlight[:landed] {
		took := now - f.sent
		if f.probe || took < p.roundTrip {
			p.roundTrip = took
		}
		if !f.probe {
			p.fitShare(f.pictures, took-p.roundTrip)
		}
	}
	p.inFlight = slices.Delete(p.inFlight, 0, landed)
	p.acked, p.echo = a.Count, &echo{a.PageMS, now.Milliseconds()}
}

// fitShare goes by what the frame carried, and not by the present share, so that the
// many frames on a long link make one step and not many. One slow frame may be chance.
func (p *pace) fitShare(carried int, delay time.Duration) {
	slow := delay > pictureDelay
	if !slow {
		p.share = min(max(p.share, carried*5/4), mostShare)
	} else if p.wasSlow && carried > 0 {
		fitting := int(time.Duration(carried) * pictureDelay / delay)
		p.share = max(min(p.share, carried*3/4, fitting), leastShare)
	}
	p.wasSlow = slow
}
