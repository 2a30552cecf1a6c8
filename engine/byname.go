package engine

import (
	"slices"
	"time"
)

// ReadsListed declares reads of components that are only known once a config has been
// read. Each may have no writer. It is for cognet's own use.
type ReadsListed struct{ Listed }

// RecallsListed is to ReadsListed what Recalls is to Reads. It is for cognet's own use.
type RecallsListed struct{ Listed }

// Listed is what ReadsListed and RecallsListed have in common. It is for cognet's own use.
type Listed struct {
	// Components are known by their Go type if they have one, and else by a full or short name.
	Components []Component

	inputs []*input
}

// Table returns the values of the i-th component.
func (l Listed) Table(i int) Table { return Table{l.inputs[i].column, l.inputs[i].table} }

// Age says how long ago a row of the i-th component was last written.
func (l Listed) Age(i, row int) time.Duration {
	return l.inputs[i].node.when.Time - l.Table(i).Stamp(row).Time
}

func (r *ReadsListed) declare(d *declarer, _ fieldTag) { r.bind(d, &d.node.reads, &d.node.def.Reads) }

func (r *RecallsListed) declare(d *declarer, _ fieldTag) {
	r.bind(d, &d.node.recalls, &d.node.def.Recalls)
}

func (l *Listed) bind(d *declarer, inputs *[]*input, names *[]string) {
	l.inputs = nil
	for _, c := range l.Components {
		name := c.Name
		if c.Type != nil {
			name = d.checker.componentFor(c.Type)
		}
		l.inputs = append(l.inputs, &input{node: d.node})
		*names, d.node.def.Optional = append(*names, name), append(d.node.def.Optional, name)
	}
	*inputs = slices.Concat(*inputs, l.inputs)
}
