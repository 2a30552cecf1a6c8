package broker

// HoldsBack reports whether some client must wait for the robot.
func (b *Broker) HoldsBack() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for c := range b.clients {
		if b.robot.isFloodedBy(c) {
			return true
		}
	}
	return false
}

// FillLargePackets leaves no room for a large message, as stalled senders would.
func (b *Broker) FillLargePackets() { b.largePackets.TryAcquire(maxLargePackets) }
