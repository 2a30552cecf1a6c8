package hil

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/expect"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

// view is what conditions look at: the truth, and copies of components as of
// the last tick, which can be read even while the next one hangs.
type view struct {
	config    *robot.Config
	rig       *sim.Rig
	truthFile string

	truth    sim.Truth
	truthErr error
	probes   []*probe

	ticked       bool // the robot is running, and has finished a tick
	status       safety.Status
	faultyDevice engine.Entity // a device that is not ok, if there is one
	faultyHealth device.Health
}

// probe follows one entity's value of one component.
type probe struct {
	entity    engine.Entity
	component string
	value     reflect.Value
	absent    error // why there is no value now, or nil
	missing   error // the error for an entity without the component
}

var errNotRunning = errors.New("the robot is not running")

func (v *view) copyFrom(w *engine.World) {
	v.ticked = true
	v.status, _ = engine.Get[safety.Status](w, engine.Self)
	v.faultyDevice = ""
	if health, err := w.Table("device/health"); err == nil {
		for row := range health.Len() {
			if h, _ := reflect.TypeAssert[*device.Health](health.Value(row).Addr()); h.State != device.OK {
				v.faultyDevice, v.faultyHealth = health.Entity(row), *h
			}
		}
	}
	for _, p := range v.probes {
		p.copyFrom(w)
	}
}

func (p *probe) copyFrom(w *engine.World) {
	table, err := w.Table(p.component)
	p.absent = err
	if err != nil {
		return
	}
	if row, ok := table.Find(p.entity); ok && table.Component().Type == p.value.Type() {
		p.value.Set(table.Value(row))
	} else {
		p.absent = p.missing
	}
}

// probed returns a probe's value, if it has one of that type.
func probed[T any](p *probe) (value T, ok bool) {
	if p.absent != nil {
		return value, false
	}
	return reflect.TypeAssert[T](p.value)
}

func (v *view) forget() {
	v.ticked = false
	for _, p := range v.probes {
		p.absent = errNotRunning
	}
}

// trouble says why the robot is not fit to be driven, or is empty.
func (v *view) trouble() string {
	switch {
	case !v.ticked:
		return "no tick has finished"
	case v.faultyDevice != "":
		return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", v.faultyDevice, v.faultyHealth.State, v.faultyHealth.Error), ": ")
	case v.status.Stopped && !v.status.Latched && !requestStands(v.config, v.status.Reason):
		return "the robot is stopped: " + v.status.Reason
	}
	return ""
}

func (v *view) readTruth() {
	v.rig.ReadTruth(&v.truth)
	if v.truthFile == "" {
		return
	}
	var told sim.Truth
	data, err := os.ReadFile(v.truthFile)
	if err == nil {
		err = json.Unmarshal(data, &told)
	}
	if err != nil {
		v.truthErr = fmt.Errorf("the truth file cannot be read: %w", err)
		return
	}
	v.truthErr = v.rig.Complete(&v.truth, told)
}

// finder returns the function that resolves the start of a path in a world.
func (v *view) finder(w *engine.World) func(source string) (expect.Source, error) {
	return func(source string) (expect.Source, error) {
		if source == expect.Truth {
			truth := reflect.ValueOf(&v.truth).Elem()
			return expect.Source{Sample: truth, Read: func() (reflect.Value, error) { return truth, v.truthErr }}, v.truthErr
		}
		entity, table, err := locate(w, source)
		if err == nil {
			err = v.checkEntity(w, entity, table)
		}
		if err != nil {
			return expect.Source{}, err
		}
		p := v.probe(entity, table.Component())
		p.copyFrom(w)
		return expect.Source{Sample: p.value, Read: func() (reflect.Value, error) { return p.value, p.absent }}, nil
	}
}

func (v *view) probe(entity engine.Entity, c engine.Component) *probe {
	if i := slices.IndexFunc(v.probes, func(p *probe) bool { return p.entity == entity && p.component == c.Name }); i >= 0 {
		return v.probes[i]
	}
	p := &probe{entity: entity, component: c.Name, value: reflect.New(c.Type).Elem(), missing: fmt.Errorf("%s has no %s", entity, c.Name)}
	v.probes = append(v.probes, p)
	return p
}

// locate reads "ENTITY/COMPONENT", or "COMPONENT" for the robot itself.
func locate(w *engine.World, name string) (engine.Entity, engine.Table, error) {
	table, err := w.Table(name)
	entity, component, hasEntity := strings.Cut(name, "/")
	if !hasEntity || err == nil && table.Component().Name == name {
		return engine.Self, table, err
	}
	table, errOnEntity := w.Table(component)
	if errOnEntity != nil && err != nil && !strings.Contains(component, "/") {
		return "", table, err
	}
	return engine.Entity(entity), table, errOnEntity
}

// stockWriter matches the systems whose entities all come from the config.
var stockWriter = regexp.MustCompile(`^(drivers|imu|motor|camera|gpio|estimate|control|perceive|robot)/`)

// checkEntity refuses an entity that will never hold a component. Other writers
// may make entities at any time, so a condition on those fails when it is looked at.
func (v *view) checkEntity(w *engine.World, entity engine.Entity, table engine.Table) error {
	name := table.Component().Name
	i := slices.IndexFunc(w.Components(), func(c engine.ComponentInfo) bool { return c.Name == name })
	writer := w.Components()[i].WrittenBy
	if writer == "" {
		return fmt.Errorf("nothing on this robot writes %s", name)
	}
	var holders []string
	for row := range table.Len() {
		holders = append(holders, string(table.Entity(row)))
	}
	if len(holders) == 0 { // it is not written yet
		holders = append(v.config.Inventory().Keys(), string(engine.Self))
		for _, m := range v.config.Motors {
			holders = append(holders, m.Keys()...)
		}
	}
	if !stockWriter.MatchString(writer) || slices.Contains(holders, string(entity)) {
		return nil
	}
	example := cmp.Or(suggest.Closest(string(entity), holders), holders[0])
	return fmt.Errorf("%s has no %s: name one of %s before it, as in %s/%s", entity, name, strings.Join(holders, ", "), example, name)
}
