package drivers

import "sync"

// Mailbox carries values from a device's goroutine to the tick. Neither side
// waits for the other: when it is full, the oldest value gives way.
type Mailbox[T any] struct {
	mu      sync.Mutex
	ring    []T
	first   int
	count   int
	dropped uint64
	onPut   func() // may be nil
}

// NewMailbox returns a mailbox that holds the newest size values.
func NewMailbox[T any](size int) *Mailbox[T] {
	return &Mailbox[T]{ring: make([]T, max(size, 1))}
}

// Put adds a value.
func (m *Mailbox[T]) Put(v T) {
	if m.onPut != nil {
		m.onPut()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ring[(m.first+m.count)%len(m.ring)] = v
	if m.count < len(m.ring) {
		m.count++
		return
	}
	m.first = (m.first + 1) % len(m.ring)
	m.dropped++
}

// Take removes the oldest value, if there is one.
func (m *Mailbox[T]) Take() (T, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var v T
	if m.count == 0 {
		return v, false
	}
	v, m.ring[m.first] = m.ring[m.first], v
	m.first = (m.first + 1) % len(m.ring)
	m.count--
	return v, true
}

// Dropped counts the values that gave way before they were taken.
func (m *Mailbox[T]) Dropped() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.dropped
}
