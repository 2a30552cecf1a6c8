package codegen

import (
	"cmp"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

// giveWayTo renames the stock type that has the name of one of the project's, if the project may be
// older than it. The project's type keeps the name, and ours gains the prefix Stock, as it does in a robot.
func (c *Catalog) giveWayTo(own *source.Decl) {
	f, name := c.folder(own.Folder()), source.Kebab(own.Name)
	ours := f.byName[name]
	if ours == nil || !isStock(ours) {
		return
	}
	if _, renamed := c.goNames[ours]; !renamed && !engine.AddedLater(componentName(ours)) {
		return
	}
	c.goNames[ours] = c.goName(ours)
	delete(f.byName, name)
	for f.byName[source.Kebab(ours.Name)] != nil || source.Kebab(ours.Name) == name {
		ours.Name = "Stock" + ours.Name
	}
	f.byName[source.Kebab(ours.Name)] = ours
}

// goName is a type's name in the Go package that declares it.
func (c *Catalog) goName(d *source.Decl) string { return cmp.Or(c.goNames[d], d.Name) }

// lookUp finds the type that a declaration means by a name. A stock type never means a project's.
func (c *Catalog) lookUp(from *source.Decl, f *folder, name string) *source.Decl {
	for ours, goName := range c.goNames {
		if isStock(from) && ours.Folder() == f.name && goName == name {
			return ours
		}
	}
	return f.byName[source.Kebab(name)]
}
