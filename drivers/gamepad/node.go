package gamepad

import (
	"fmt"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
)

// One poll takes up to 4096 events from a node, which is more than the kernel keeps for a pad.
const eventsPerRead, readsPerPoll = 128, 32

// node is one of a pad's input devices. The zero value is closed.
type node struct {
	evdev.Events
	size   int // of an event
	buffer [eventsPerRead * eventSize64]byte
}

func (n *node) isOpen() bool { return n.Events != nil }

func (n *node) open(env drivers.Env, path string) error {
	opened, err := evdev.Open(env.Buses, path)
	if err != nil {
		return err
	}
	n.Events, n.size = opened, opened.EventSize()
	if n.size != eventSize64 && n.size != eventSize32 {
		return fmt.Errorf("%s has events of %d bytes, and only those of %d and %d are known", path, n.size, eventSize32, eventSize64)
	}
	return nil
}

// drain passes on the events that are waiting, and reports whether that was all of them.
func (n *node) drain(take func(event)) (emptied bool, err error) {
	if !n.isOpen() {
		return true, nil
	}
	into := n.buffer[:eventsPerRead*n.size]
	for range readsPerPoll {
		got, err := n.Read(into)
		for e := range decodeEvents(into[:got], n.size) {
			take(e)
		}
		if err != nil || got < len(into) {
			return true, err
		}
	}
	return false, nil
}

func (n *node) close() error {
	opened := n.Events
	if n.Events = nil; opened == nil {
		return nil
	}
	return opened.Close()
}
