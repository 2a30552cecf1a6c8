package wire

import (
	"bytes"
	"time"
)

// maxConnection bounds the part of a connection that each file repeats: about 2,000 entries.
const maxConnection = 256 << 10

// history is what a new file must repeat if it is to make sense alone: how the
// device last connected, and the health and commands that it has now.
type history struct {
	limit      int
	connection []byte // lines
	connecting bool
	latest     [][]byte // the health, and then each joint's command
	all, kept  uint64   // entries so far, and those in connection
}

func (h *history) follow(tag byte, entry []byte) {
	h.all++
	if tag == connectTag {
		h.connection, h.kept, h.connecting = h.connection[:0], 0, true
	}
	if h.connecting = h.connecting && len(h.connection)+len(entry) < h.limit; h.connecting {
		h.connection = append(append(h.connection, entry...), '\n')
		h.kept++
		h.connecting = tag != connectedTag
	}
	if tag >= healthTag {
		index := int(tag - healthTag)
		for len(h.latest) <= index {
			h.latest = append(h.latest, nil)
		}
		h.latest[index] = append(h.latest[index][:0], entry...)
	}
}

// Repeat passes on the entries with which a new file opens, at the given time.
// A run's first file has none.
func (q *Queue) Repeat(now time.Duration, write func(entry []byte)) {
	h := &q.history
	if h.all == 0 {
		return
	}
	for line := range bytes.Lines(h.connection) {
		write(line[:len(line)-1])
	}
	left := h.all - h.kept
	for _, entry := range h.latest {
		if entry != nil {
			write(entry)
			left -= min(left, 1)
		}
	}
	write(countEntry(Earlier, now, left))
}
