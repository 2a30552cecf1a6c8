package coordinator

import (
	"reflect"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// componentFacts is what a page needs to describe a component, even one that no entity holds.
type componentFacts struct {
	Exported bool        `json:"exported,omitempty"`
	Fields   [][2]string `json:"fields"` // the path and the kind of each, in the order of their declaration
}

func factsOf(c engine.Component) componentFacts {
	facts := componentFacts{Exported: c.Exported, Fields: [][2]string{}}
	for _, field := range schema.Of(c.Type).Fields() {
		facts.Fields = append(facts.Fields, [2]string{field.Path, kindOf(field)})
	}
	return facts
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
