package bridge

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/types/peer"
)

// Writer is the outside writer of every imported component.
const Writer = "import"

var (
	linkComponent = engine.ComponentOf(peer.Link{})
	fieldTypes    = map[string]reflect.Type{
		"number": reflect.TypeFor[float64](), "boolean": reflect.TypeFor[bool](), "string": reflect.TypeFor[string](),
	}
)

// Plan is a Config with its names resolved against a robot's components.
// It is for cognet's own use.
type Plan struct {
	config  Config
	known   map[string]engine.Component
	imports []engine.Component
	routes  []route
	exports map[string]Export   // by full name
	sensors map[string][]string // the fields that Home Assistant is offered; nil for all
}

// route says which component the messages that match a filter are written to.
type route struct {
	*Import
	filter    string
	component engine.Component
	fields    []string // the component's
	takesBare bool     // a message may be the value of its one field
	isSource  bool     // the robot's config ranks the component among its sources of motion
}

// NewPlan resolves a checked config. It reports problems as Config.Check does.
// It is for cognet's own use.
func NewPlan(config Config, components []engine.Component, report func(key, problem string)) *Plan {
	p := &Plan{config: config, known: map[string]engine.Component{}, exports: map[string]Export{}, sensors: maps.Clone(stockSensors)}
	for _, c := range components {
		p.known[c.Name] = c
		if fields := readingSensors[c.Type]; fields != nil {
			p.sensors[c.Name] = fields
		}
	}
	for i := range config.Import {
		p.addImport(&config.Import[i], func(key, problem string) { report(fmt.Sprintf("import[%d].%s", i, key), problem) })
	}
	for _, name := range slices.Sorted(maps.Keys(config.Export)) {
		c, err := p.find(name)
		if _, twice := p.exports[c.Name]; err != nil {
			report("export."+name, err.Error())
		} else if twice {
			report("export."+name, c.Name+" is listed twice: keep one")
		} else {
			p.exports[c.Name] = config.Export[name]
		}
	}
	for i, sensor := range config.HomeAssistant.Sensors {
		if err := p.addSensor(sensor); err != nil {
			report(fmt.Sprintf("home_assistant.sensors[%d]", i), err.Error())
		}
	}
	return p
}

// Imports lists the components that the world must have, with Writer as their
// outside writer. That holds with the broker off too, and in a replay.
func (p *Plan) Imports() []engine.Component { return p.imports }

func (p *Plan) exported(c engine.Component) bool {
	settings, named := p.exports[c.Name]
	if settings.Enabled != nil {
		return *settings.Enabled
	}
	return named || c.Exported
}

func (p *Plan) find(name string) (engine.Component, error) {
	full, err := shortname.Set{Kind: "component", Names: slices.Collect(maps.Keys(p.known))}.Resolve(name)
	return p.known[full], err
}

func (p *Plan) addImport(imp *Import, report func(key, problem string)) {
	add := func(filter string, c engine.Component) {
		for _, c := range []engine.Component{linkComponent, c} {
			p.known[c.Name] = c
			if !slices.ContainsFunc(p.imports, func(old engine.Component) bool { return old.Name == c.Name }) {
				p.imports = append(p.imports, c)
			}
		}
		r := route{Import: imp, filter: filter, component: c, fields: fieldNames(c), takesBare: takesBareValue(c.Type)}
		r.checkPaths(report)
		p.routes = append(p.routes, r)
	}
	for i, name := range imp.Components {
		if theirs, ours, err := p.peerComponent(name); err != nil {
			report(fmt.Sprintf("components[%d]", i), err.Error())
		} else {
			add(root+strings.Replace(imp.Robot, "*", "+", 1)+"/+/"+theirs, ours)
		}
	}
	if imp.Topic == "" || imp.Component == "" {
		return
	}
	c, err := p.find(imp.Component)
	switch described := describedType(imp.Fields); {
	case c.Name == linkComponent.Name:
		report("component", c.Name+" is kept for whether a source is online: choose another name")
	case err != nil && len(imp.Fields) == 0:
		report("component", err.Error()+" (to make a new one, list its fields, such as fields: {open: boolean})")
	case err != nil, len(imp.Fields) > 0 && c.Name != imp.Component && isAny(c, readings...): // a short name is the user's own
		add(imp.Topic, engine.Component{Name: imp.Component, Type: described})
	case len(imp.Fields) > 0 && c.Type != described:
		report("fields", c.Name+" has its fields already: remove these, or choose another name")
	default:
		add(imp.Topic, c)
	}
}

func peerName(name string) string { return "peer/" + strings.ReplaceAll(name, "/", "-") }

// peerComponent returns the full name of another robot's component, and what it becomes here.
func (p *Plan) peerComponent(name string) (theirs string, ours engine.Component, err error) {
	original, err := p.find(name)
	if stock := readingNamed(name); stock.Type != nil && err != nil && !errors.Is(err, shortname.ErrAmbiguous) {
		original, err = stock, nil
	}
	if err == nil {
		name = original.Name
	}
	if ours, declared := p.known[peerName(name)]; declared && strings.Contains(name, "/") {
		return name, ours, nil
	}
	if err != nil {
		return "", ours, err
	}
	// The same fields in a type of their own, since a Go type names one component.
	var fields []reflect.StructField
	for _, f := range reflect.VisibleFields(original.Type) {
		if !f.Anonymous && f.IsExported() {
			fields = append(fields, reflect.StructField{Name: f.Name, Type: f.Type, Tag: f.Tag})
		}
	}
	return name, engine.Component{Name: peerName(name), Type: reflect.StructOf(fields)}, nil
}

func describedType(described map[string]string) reflect.Type {
	var fields []reflect.StructField
	for i, name := range slices.Sorted(maps.Keys(described)) {
		if t := fieldTypes[described[name]]; t != nil {
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: reflect.StructTag(fmt.Sprintf("json:%q", name))})
		}
	}
	return reflect.StructOf(fields)
}

func (p *Plan) addSensor(sensor string) error {
	name, path, single := strings.Cut(sensor, ".")
	c, err := p.find(name)
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range schema.Of(c.Type).Fields() {
		if showable(f) {
			paths = append(paths, f.Path)
		}
	}
	switch listed, some := p.sensors[c.Name]; {
	case single && !slices.Contains(paths, path):
		return fmt.Errorf("%s has no number, boolean or text %q: %s", c.Name, path, suggest.ClosestOrList(path, paths))
	case !single:
		p.sensors[c.Name] = nil
	case !some || listed != nil:
		p.sensors[c.Name] = append(slices.Clip(listed), path)
	}
	return nil
}
