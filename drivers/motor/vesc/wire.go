package vesc

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// The firmware waits for ever for the rest of a frame that was cut short, or that
// noise seemed to start, and holds back all that follows. Zeros fill such a frame
// up. They can never make it valid, since a frame ends with a 3.
const (
	fillerSize      = 520 // more than the longest frame
	shortFillerSize = 16  // more than the longest of ours
)

var filler [fillerSize]byte

// ignoredRounds is how often a VESC must ignore a request to pass for one that lacks it.
const ignoredRounds = 5

var errIgnored = errors.New("it ignores the request")

// wire is the port, with what it takes to keep the firmware's parser in step.
type wire struct {
	link         *protocol.Link
	mayBeWaiting bool   // for the rest of a frame
	request      []byte // reused
	received     []byte // in the last exchange, and good until the next
}

// sendAroundFiller gets brake commands through, whatever state the parser is in.
// Filling a frame runs the old speeds that it held back, so the first copy stands
// right behind those, and does not wait the 45 ms that the filler takes on a UART.
// The second copy is for when noise spoils the first.
func (w *wire) sendAroundFiller(brakes []byte) error {
	w.mayBeWaiting = false
	return w.link.Send(slices.Concat(filler[:shortFillerSize], brakes, filler[:], brakes))
}

func (w *wire) fill() error {
	if !w.mayBeWaiting {
		return nil
	}
	w.mayBeWaiting = false
	return w.link.Send(filler[:])
}

// ask returns what follows the command in the reply to a request. It is good until the wire is next used.
func (w *wire) ask(address int, command byte, data []byte) ([]byte, error) {
	if err := w.fill(); err != nil {
		return nil, err
	}
	if protocol.OutOfStep(w.link) {
		w.request = appendFrame(w.request[:0], address, askVersion, nil)
		err := w.link.Resync(w.request, replySize(askVersion), func(received []byte) bool {
			return w.find(received, askVersion, nil) != nil
		})
		if err != nil {
			return nil, w.failed(err)
		}
	}
	return w.exchange(address, command, data)
}

// askIfKnown is ask for a request that a firmware may lack. It returns errIgnored only
// if each round drew no byte at all, and the version was given right after it: on a
// line that loses or garbles replies, a setting must not go unchecked.
func (w *wire) askIfKnown(address int, command byte, data []byte) (reply []byte, err error) {
	var lineFault error
	for range ignoredRounds {
		if _, err = w.ask(address, askVersion, nil); err == nil {
			if reply, err = w.exchange(address, command, data); errors.Is(err, protocol.ErrNoReply) {
				w.mayBeWaiting = false // until the version goes unanswered too
				continue
			}
		}
		if !protocol.Missed(err) {
			return reply, err
		}
		lineFault = err
	}
	_, err = w.ask(address, askVersion, nil)
	return nil, cmp.Or(lineFault, err, errIgnored)
}

func (w *wire) exchange(address int, command byte, data []byte) (reply []byte, err error) {
	w.request = appendFrame(w.request[:0], address, command, data)
	err = w.link.Exchange(w.request, replySize(command), func(received []byte) bool {
		reply = w.find(received, command, data)
		return reply != nil
	})
	return reply, w.failed(err)
}

// find passes over frames of other commands, such as a script's prints, and over an adapter's echoes.
func (w *wire) find(received []byte, command byte, asked []byte) []byte {
	w.received = received
	for payload, rest := nextPayload(received); payload != nil; payload, rest = nextPayload(rest) {
		if payload[0] == command && !bytes.Equal(payload[1:], asked) {
			return payload[1:]
		}
	}
	return nil
}

// failed takes silence for a sign that the parser is waiting.
func (w *wire) failed(err error) error {
	if errors.Is(err, protocol.ErrNoReply) {
		w.mayBeWaiting, w.received = true, nil
	}
	return err
}

// replySize is about how many bytes answer a command.
func replySize(command byte) int {
	if command == askMotorConfig || command == askAppConfig {
		return longestPayload
	}
	return 33
}
