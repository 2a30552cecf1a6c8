package bridge

import (
	"bytes"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/peer"
)

// maxImported is how many entities may hold imports at one time.
const maxImported = 1024

// source is a robot, or one topic.
type source struct {
	named    bool // by the config, and not by a wildcard
	isRobot  bool
	status   string // the topic, if it has one
	timeout  time.Duration
	heard    time.Time // since the link was made
	entities map[engine.Entity]*imported
}

// imported is what has been written to one of a source's entities.
type imported struct {
	components map[string]bool
	commanded  map[string]stampedCommand // the newest, for each component that moves the robot
	link       *peer.Link                // nil until it has one
}

// stampedCommand is a value with the _time that its sender gave it.
type stampedCommand struct {
	at    time.Time
	value any
}

func (im *importer) takeStatus(r route, m link.Message) {
	im.mu.Lock()
	defer im.mu.Unlock()
	if r.Robot != "" {
		if name := strings.Split(m.Topic, "/")[1]; !validName(name) || im.source(r, name) == nil {
			return
		}
	}
	im.up[m.Topic] = strings.EqualFold(string(bytes.TrimSpace(m.Payload)), online)
	if len(m.Payload) == 0 {
		delete(im.up, m.Topic)
	}
	for name, s := range im.sources {
		if s.status == m.Topic {
			im.updateLinks(name, s)
		}
	}
}

// source finds or adds a source, with the entity of its own name. It is nil if there is no room.
func (im *importer) source(r route, name string) *source {
	s := im.sources[name]
	if s == nil {
		s = &source{isRobot: r.Robot != "", status: r.Status, entities: map[engine.Entity]*imported{}}
		if s.isRobot {
			s.status = root + name + "/status"
		}
		if im.entity(s, engine.Entity(name)) == nil {
			return nil
		}
		im.sources[name] = s
	}
	s.timeout = max(s.timeout, r.Timeout)
	return s
}

// entity finds or adds one of a source's entities. It is nil if there is no room.
func (im *importer) entity(s *source, e engine.Entity) *imported {
	if s == nil {
		return nil
	}
	if s.entities[e] == nil && im.entities < maxImported {
		s.entities[e] = &imported{components: map[string]bool{}, commanded: map[string]stampedCommand{}}
		im.entities++
	}
	return s.entities[e]
}

// updateLinks writes peer/link on those of a source's entities where it has changed, and
// removes the entities that have no other component.
func (im *importer) updateLinks(name string, s *source) {
	up, hasStatus := im.up[s.status]
	reachable := up || s.status == "" && !s.heard.IsZero()
	now := peer.Link{Online: im.connected && reachable && (s.timeout == 0 || time.Since(s.heard) <= s.timeout)}
	// A robot that has been heard of is kept, and shown as offline, until its status is cleared.
	lasting := s.named || s.isRobot && hasStatus || len(s.entities) > 1
	for e, entity := range s.entities {
		needed := len(entity.components)+len(entity.commanded) > 0 || lasting && string(e) == name
		switch {
		case !needed && (entity.link == nil || im.putLink(e, nil)):
			delete(s.entities, e)
			im.entities--
		case needed && (entity.link == nil || *entity.link != now) && im.putLink(e, now):
			entity.link = &now
		}
	}
	if len(s.entities) == 0 {
		delete(im.sources, name)
	}
}

// putLink reports whether the queue had room. If not, updateAllLinks tries again.
func (im *importer) putLink(e engine.Entity, value any) bool {
	rows := []engine.Row{{Component: linkComponent.Name, Value: value}}
	return im.queue.Put(engine.Mutation{Entity: e, Rows: rows, Origin: "mqtt"}, input.Source{}, nil) == nil
}

// updateAllLinks shows as offline the sources that have fallen silent, or all of
// them if this robot is not connected itself.
func (im *importer) updateAllLinks(connected bool) {
	im.mu.Lock()
	defer im.mu.Unlock()
	im.connected = connected
	for name, s := range im.sources {
		im.updateLinks(name, s)
	}
}

// forgetStatus takes every source for offline until it is heard on the next link.
func (im *importer) forgetStatus() {
	im.mu.Lock()
	defer im.mu.Unlock()
	for topic := range im.up {
		im.up[topic] = false
	}
	for name, s := range im.sources {
		s.heard = time.Time{}
		im.updateLinks(name, s) // again, in case the queue was full
	}
}
