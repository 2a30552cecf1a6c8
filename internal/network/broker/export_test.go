package broker

// FillLargePackets leaves no room for a large message, as stalled senders would.
func (b *Broker) FillLargePackets() { b.largePackets.TryAcquire(maxLargePackets) }
