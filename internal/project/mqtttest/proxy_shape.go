package mqtttest

import (
	"bytes"
	"net"
	"slices"
	"time"
)

const (
	packetSize = 1400
	maxPackets = 1024 // on their way in one direction: deep, as the buffers of a bad access point are
)

type direction int

const (
	toClient direction = iota
	toServer
)

// shape is the width and length of a link, which all its connections share.
type shape struct {
	rate   int // bytes a second in each direction; zero is no limit
	delay  time.Duration
	freeAt [2]time.Time // when each direction has sent all that it was given
}

type packet struct {
	data []byte
	due  time.Time
}

func (s *shape) schedule(data []byte, way direction) (packets []packet) {
	if now := time.Now(); s.freeAt[way].Before(now) {
		s.freeAt[way] = now
	}
	if s.rate == 0 {
		return []packet{{bytes.Clone(data), s.freeAt[way].Add(s.delay)}}
	}
	for part := range slices.Chunk(bytes.Clone(data), packetSize) {
		s.freeAt[way] = s.freeAt[way].Add(time.Duration(len(part)) * time.Second / time.Duration(s.rate))
		packets = append(packets, packet{part, s.freeAt[way].Add(s.delay)})
	}
	return packets
}

// deliver writes each packet when it is due. If one end has gone, it closes the other.
func deliver(to, from net.Conn, line <-chan packet) {
	for next := range line {
		time.Sleep(time.Until(next.due))
		if _, err := to.Write(next.data); err != nil {
			_ = from.Close()
		}
	}
	_ = to.Close()
}

// Shape limits each direction to a rate in bytes a second, unless that is zero, and delays it.
func (p *Proxy) Shape(rate int, delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shape.rate, p.shape.delay = rate, delay
}
