package coordinator

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/vision"
)

// drawnTypes are those whose long lists a page draws.
var drawnTypes = []reflect.Type{reflect.TypeFor[drive.Route](), reflect.TypeFor[vision.Detections](), reflect.TypeFor[vision.Tags]()}

// maxDrawnBytes bounds the JSON of one such value. It holds the longest route, or several hundred boxes or tags.
const maxDrawnBytes = 128 << 10

// jsonForPage gives a drawn value in full, unless that is too long.
func jsonForPage(v sample, mode schema.Mode) []byte {
	if slices.Contains(drawnTypes, v.value.Type()) {
		if text := v.json(mode, true); len(text) <= maxDrawnBytes {
			return text
		}
	}
	return v.json(mode, false)
}

// changes turns the values that a page has into the robot's.
type changes struct {
	First   bool        `json:"first,omitempty"` // the page must forget what it had from another connection
	Written []change    `json:"written"`
	Removed [][2]string `json:"removed,omitempty"` // entity and component
}

// change is a value that has been written. Its writer and the value itself are left out if the page has them.
type change struct {
	Entity    engine.Entity   `json:"entity"`
	Component string          `json:"component"`
	Tick      uint64          `json:"tick"`
	AtMS      int64           `json:"at_ms"`
	By        string          `json:"by,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
}

// sentValues is what one page has been sent. The zero value is nothing.
type sentValues struct {
	byName map[[2]string]sentValue // entity and component
}

type sentValue struct {
	stamp  engine.Stamp
	writer string
	json   []byte
}

// update returns what the page lacks of these samples, and takes that as sent. It encodes
// only what was written since the last call, so a route that stays as it is costs nothing.
func (s *sentValues) update(samples []sample) *changes {
	news := &changes{First: s.byName == nil, Written: []change{}}
	next := make(map[[2]string]sentValue, len(samples))
	for _, v := range samples {
		name := [2]string{string(v.entity), v.component}
		had, known := s.byName[name]
		delete(s.byName, name)
		if known && had.stamp == v.stamp {
			next[name] = had
			continue
		}
		has := sentValue{v.stamp, v.writer, jsonForPage(v, schema.Infinite)}
		next[name] = has
		c := change{Entity: v.entity, Component: v.component, Tick: v.stamp.Tick, AtMS: v.stamp.Time.Milliseconds()}
		if has.writer != had.writer {
			c.By = has.writer
		}
		if !bytes.Equal(has.json, had.json) {
			c.Value = has.json
		}
		news.Written = append(news.Written, c)
	}
	for name := range s.byName {
		news.Removed = append(news.Removed, name)
	}
	s.byName = next
	return news
}
