// Package dds sends and receives raw messages with Eclipse Cyclone DDS. That takes cgo and
// the build tag ros2; without them, Open says how to get a build that has it.
package dds

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

// maxDomain is the last whose ports fit in 16 bits.
const maxDomain = 232

// Endpoint describes a writer or a reader, by DDS's names.
type Endpoint struct {
	Topic, Type, UserData string
	Latched               bool // for a writer: transient local
}

// Participant is this program's presence in a domain.
type Participant interface {
	// Writer is reliable and keeps the last few messages, which suits every kind of subscriber.
	Writer(Endpoint) (Writer, error)
	// Reader is best effort and keeps only the newest message, which suits every kind of publisher.
	Reader(Endpoint) (Reader, error)
	// Watch follows the publishers of a topic.
	Watch(topic string) (Watcher, error)
	// Wait returns once a reader has a message, or else after the limit.
	Wait(limit time.Duration)
	Close()
}

// Writer publishes messages in CDR. It never waits for a subscriber.
type Writer interface {
	Write(message []byte) error
	Close()
}

// Reader receives messages in CDR.
type Reader interface {
	// Take gives each message once, with the date that its publisher gave it. It does not wait.
	Take() (message []byte, published time.Time, ok bool)
	Close()
}

// Watcher follows a topic's publishers. News of every topic piles up in it between two
// calls of Types, so it must be closed once it is no longer asked.
type Watcher interface {
	// Types returns the types in which the topic is being published.
	Types() []string
	Close()
}

// Network says whom a participant talks to. The zero value is domain 0, on this machine alone.
type Network struct {
	Domain    int
	Subnet    bool     // find others by multicast, and answer any machine
	Interface string   // with Subnet; Cyclone picks one if it is empty
	Peers     []string // with Subnet: machines to ask, where multicast does not reach
}

// plainName keeps a name from being read as XML, or as one of Cyclone's ${variables}.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,253}$`)

// Check reports a setting that cannot work.
func (n Network) Check() error {
	if n.Domain < 0 || n.Domain > maxDomain {
		return fmt.Errorf("there is no domain %d: give one from 0 to %d", n.Domain, maxDomain)
	}
	names := slices.Clone(n.Peers)
	if n.Interface != "" {
		names = append(names, n.Interface)
	}
	for _, name := range names {
		if !n.Subnet {
			return fmt.Errorf("%.80q is beyond localhost: add --discovery subnet", name)
		}
		if !plainName.MatchString(name) {
			return fmt.Errorf("%.80q is no interface, host name or IPv4 address: give one such as wlan0 or 192.168.1.20", name)
		}
	}
	return nil
}
