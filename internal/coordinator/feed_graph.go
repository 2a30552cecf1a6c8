package coordinator

import (
	"context"
	"reflect"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

type graph struct {
	Systems    []System         `json:"systems"`
	Components []graphComponent `json:"components"`
}

// graphComponent is what a page needs to describe a component, even one that no entity holds.
type graphComponent struct {
	Name      string            `json:"name"`
	WrittenBy string            `json:"written_by"`
	ReadBy    []string          `json:"read_by"`
	Units     map[string]string `json:"units"` // by the field's path
	Exported  bool              `json:"exported,omitempty"`
	Fields    [][2]string       `json:"fields"` // the path and the kind of each, in the order of their declaration
}

// graph is nil while the tick is hung.
func (v *viewer) graph(ctx context.Context) *graph {
	systems, err := v.server.systems(ctx)
	var components []engine.ComponentInfo
	if err != nil || v.server.Loop.Do(ctx, func(w *engine.World) { components = w.Components() }) != nil {
		return nil
	}
	g := &graph{Systems: systems}
	for _, c := range components {
		g.Components = append(g.Components, describeComponent(c))
	}
	return g
}

func describeComponent(c engine.ComponentInfo) graphComponent {
	described := graphComponent{
		Name: c.Name, WrittenBy: c.WrittenBy, ReadBy: append([]string{}, c.ReadBy...),
		Units: map[string]string{}, Exported: c.Exported, Fields: [][2]string{},
	}
	for _, field := range schema.Of(c.Type).Fields() {
		described.Fields = append(described.Fields, [2]string{field.Path, kindOf(field)})
		if field.Unit != "" {
			described.Units[field.Path] = field.Unit
		}
	}
	return described
}

func kindOf(field schema.Field) string {
	switch {
	case field.Numeric():
		return "number"
	case field.Kind == reflect.Bool:
		return "boolean"
	case field.Kind == reflect.String:
		return "text"
	}
	return "list"
}
