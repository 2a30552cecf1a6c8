package nmea

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/types/gnss"
)

const (
	// quietAfter is the silence that ends an epoch which still lacks a report.
	quietAfter = 200 * time.Millisecond
	// patience is how long a receiver may give no epoch: one of them may be lost at 1 Hz.
	patience = 2500 * time.Millisecond
	// longestGap is the most time between two reads, after which the bytes that waited are too old.
	longestGap = 1500 * time.Millisecond

	// readEvery lets bytes gather, which a UART would otherwise hand over one by one.
	readEvery = 10 * time.Millisecond
	// epochEvery slows a flood of epochs to what the mailbox holds between two ticks.
	epochEvery = 2 * time.Millisecond
)

// receiver is a supervised device.
type receiver struct {
	settings
	env drivers.Env
	out *drivers.Mailbox[gnss.Fix]

	noFix, damaged error // made once, since both may last

	port   drivers.Port
	buffer [4096]byte
	frames framer
	epochs *joiner
	heard  signsOfLife

	readAt, publishedAt time.Duration
	published           int // in this poll
	lacksFix            bool
}

func newReceiver(s settings, env drivers.Env, out *drivers.Mailbox[gnss.Fix]) *receiver {
	r := &receiver{settings: s, env: env, out: out}
	r.epochs = newJoiner(r.publish)
	r.noFix = drivers.Degraded(r.named(errNoFix))
	r.damaged = drivers.Degraded(r.named(errDamaged))
	return r
}

func (r *receiver) named(err error) error {
	return fmt.Errorf("the receiver on %s at %d baud: %w", r.Port, r.Baud, err)
}

// Open implements drivers.Device.
func (r *receiver) Open() error {
	port, err := r.env.Buses.Serial(r.Port, r.Baud)
	if err != nil {
		return err
	}
	r.port, r.frames, r.heard = port, framer{}, signsOfLife{}
	r.epochs.restart()
	r.readAt = r.env.Clock.Now()
	r.publishedAt = r.readAt
	if err := startListening(port); err != nil {
		return r.named(err)
	}
	return nil
}

// Poll implements drivers.Device.
func (r *receiver) Poll() (time.Duration, error) {
	n, err := r.port.Read(r.buffer[:])
	now := r.env.Clock.Now()
	if now-r.readAt > longestGap {
		return 0, r.named(errHeldUp)
	}
	r.readAt, r.published = now, 0
	damaged := r.decode(r.buffer[:n])
	if n == 0 || now-r.publishedAt > patience {
		r.epochs.end()
	}
	next := max(readEvery, time.Duration(r.published)*epochEvery)
	switch {
	case err != nil:
		return 0, r.named(fmt.Errorf("its port failed (%w): check its cable", err))
	case now-r.publishedAt > patience:
		return 0, r.named(r.heard.whyNoEpoch(now))
	case r.lacksFix:
		return next, r.noFix
	case damaged:
		return next, r.damaged
	}
	return next, nil
}

// decode publishes the epochs that these bytes complete, and reports whether a sentence was damaged.
func (r *receiver) decode(data []byte) (damaged bool) {
	for _, b := range data {
		r.heard.noteByte(r.readAt, b)
		text, badSum := r.frames.add(b)
		if badSum {
			damaged = true
			r.heard.noteBadSum(r.readAt)
		}
		if text == nil {
			continue
		}
		s, ok := parse(text)
		r.heard.noteSentence(r.readAt, &s, ok)
		if ok {
			r.epochs.add(&s)
		} else {
			damaged = true
		}
	}
	return damaged
}

func (r *receiver) publish(fix gnss.Fix) {
	r.out.Put(fix)
	r.publishedAt, r.lacksFix = r.readAt, !fix.Fix
	r.published++
}

// Close implements drivers.Device.
func (r *receiver) Close() error {
	port := r.port
	if port == nil {
		return nil
	}
	r.port = nil
	return port.Close()
}
