package bridge

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
)

// The payloads of a status topic.
const (
	online  = "online"
	offline = "offline"
)

// Two robots of one name hear each other's info, and repeat it while they do.
const (
	duplicateRepeat    = 2 * time.Second
	duplicateForgotten = 4 * duplicateRepeat
)

const unretainedRepeat = 2 * time.Second

type info struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	ConfigHash string `json:"config_hash"`
	Instance   string `json:"instance"`
}

// presence says that this robot is there, and notices another under its name.
type presence struct {
	robot    Robot
	prefix   string
	instance string // tells this run from any other under the same name
	wake     func() // the publisher

	due        atomic.Bool // info and status are to be sent
	keptOnline atomic.Bool // the broker had a retained status of online when the link was made

	mu             sync.Mutex
	duplicate      error // not nil while another robot has this name
	duplicateHeard time.Time
	announced      time.Time
}

func newPresence(robot Robot, instance string, wake func()) *presence {
	return &presence{robot: robot, prefix: robot.topicPrefix(), instance: instance, wake: wake}
}

func (p *presence) filters() []string { return []string{p.prefix + "status", p.prefix + "info"} }

func (p *presence) status(state string) link.Outgoing {
	return link.Outgoing{Topic: p.prefix + "status", Payload: []byte(state), QoS: 1, Retain: true}
}

func (p *presence) info() link.Outgoing {
	payload, _ := json.Marshal(info{p.robot.Name, p.robot.Version, p.robot.ConfigHash, p.instance}) // strings cannot fail
	return link.Outgoing{Topic: p.prefix + "info", Payload: payload, QoS: 1, Retain: true}
}

func (p *presence) announce(l *link.Link) {
	if !p.due.Swap(false) {
		return
	}
	l.Publish(p.info())
	l.Publish(p.status(online))
}

func (p *presence) receive(m link.Message) {
	if m.Retained && m.Topic == p.prefix+"status" {
		p.keptOnline.Store(string(m.Payload) == online)
	}
	if m.Retained || len(m.Topic) > len(p.prefix)+len("status") {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	var other info
	switch {
	case m.Topic == p.prefix+"status" && string(m.Payload) == offline:
		// The other robot has gone, or this is the will of an earlier link of ours.
		p.duplicate = nil
		p.announceSoon()
	case m.Topic == p.prefix+"info" && json.Unmarshal(m.Payload, &other) == nil && other.Instance != "" && other.Instance != p.instance:
		p.duplicateHeard = time.Now()
		if p.duplicate == nil {
			p.duplicate = fmt.Errorf("another robot on this broker has the same name, %s, so both refuse all commands but a stop: give each a name of its own", p.robot.Name)
			p.robot.Log.Error("duplicate robot name", "error", p.duplicate)
			p.announceSoon()
		}
	}
}

func (p *presence) announceSoon() {
	p.announced = time.Now()
	p.due.Store(true)
	p.wake()
}

// repeat keeps saying that the robot is online, to those who join a broker that retains nothing.
func (p *presence) repeat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.announced) > unretainedRepeat {
		p.announceSoon()
	}
}

// checkName returns an error while another robot has this one's name, and keeps
// telling that robot so.
func (p *presence) checkName() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.duplicate != nil && time.Since(p.duplicateHeard) > duplicateForgotten {
		p.duplicate = nil
	}
	if p.duplicate != nil && time.Since(p.announced) > duplicateRepeat {
		p.announceSoon()
	}
	return p.duplicate
}
