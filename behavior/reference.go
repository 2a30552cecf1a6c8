package behavior

import (
	"cmp"
	"reflect"
	"strings"
	"unsafe"

	"github.com/expr-lang/expr/ast"

	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// reference is either a value, or a component or a part of one that has not been read yet.
type reference struct {
	value expr

	component  *Component
	owner      expr
	orResource bool // no owner was named, so the entity "world" serves if the robot lacks the component
	inner      bool // it is a part of the component
	typ        reflect.Type
	base       address // of the list item that holds it; nil for the component itself
	offset     uintptr
}

// address finds a value in the view. It gives nil after a fault.
type address func(*frame) unsafe.Pointer

func wholeComponent(component *Component, owner expr) reference {
	return reference{component: component, owner: owner, typ: component.Type}
}

func (r reference) failed() bool { return r.component == nil && r.value.kind() == "" }

func lacks(component *Component) *fault {
	return &fault{message: "the entity has no " + component.Name + ": test for that with has(), or give a default with ??", missing: true}
}

func (f *frame) findResource(slot int, allowed bool) int {
	if !allowed {
		return -1
	}
	return f.find(slot, resources)
}

// finder returns code that gives the component's entity and its row, or -1.
func (c *compiler) finder(r reference) func(*frame) (string, int) {
	slot, owner, orResource := c.readSlot(r.component), as[string](r.owner), r.orResource
	return func(f *frame) (string, int) {
		e := owner(f)
		if i := f.find(slot, e); i >= 0 {
			return e, i
		}
		return e, f.findResource(slot, orResource)
	}
}

// locate returns the address to which the reference's offset is added.
func (c *compiler) locate(r reference) address {
	if r.base != nil {
		return r.base
	}
	slot, owner, orResource, missing := c.readSlot(r.component), as[string](r.owner), r.orResource, lacks(r.component)
	return func(f *frame) unsafe.Pointer {
		e := owner(f)
		if i := f.find(slot, e); i >= 0 {
			return f.columns[slot].row(i)
		}
		if i := f.findResource(slot, orResource); i >= 0 {
			return f.columns[slot].row(i)
		}
		f.failAbout(missing, e)
		return nil
	}
}

// field returns the named field, or reports that there is none.
func (c *compiler) field(t reflect.Type, name string) (jsonfield.Field, bool) {
	f, ok := jsonfield.Find(t, name)
	if names := jsonfield.Names(t); !ok && len(names) > 0 {
		c.mistake("there is no field %q%s", name, cmp.Or(suggest.Hint(name, names), "; the fields are "+strings.Join(names, ", ")))
	} else if !ok {
		c.mistake("there is no field %q: what comes before it has no fields", name)
	}
	return f, ok
}

var pastTheEnd = &fault{message: "the list has no item at that index: test for that with count()", missing: true}

// descend follows one step into a component: a field's name or a list's index.
func (c *compiler) descend(r reference, step ast.Node, depth int) reference {
	r.inner = true
	if name, ok := step.(*ast.StringNode); ok {
		f, ok := c.field(r.typ, name.Value)
		if !ok {
			return reference{}
		}
		r.typ, r.offset = f.Type, r.offset+f.Offset
		return r
	}
	if r.typ.Kind() != reflect.Slice && r.typ.Kind() != reflect.Array {
		c.mistake("only a list can be indexed with [%s]", step)
		return reference{}
	}
	index, items, size := as[int64](c.convert(c.term(step, depth), kindInt)), c.items(r), r.typ.Elem().Size()
	r.typ, r.offset = r.typ.Elem(), 0
	r.base = func(f *frame) unsafe.Pointer {
		first, n := items(f)
		i := index(f)
		if i < 0 || i >= int64(n) {
			f.fail(pastTheEnd)
			return nil
		}
		return unsafe.Add(first, uintptr(i)*size)
	}
	return r
}

// items returns code that gives a list's first item and its length.
func (c *compiler) items(r reference) func(*frame) (unsafe.Pointer, int) {
	at, fixed := c.locate(r), -1
	if r.typ.Kind() == reflect.Array {
		fixed = r.typ.Len()
	}
	return func(f *frame) (unsafe.Pointer, int) {
		p := at(f)
		switch {
		case p == nil:
			return nil, 0
		case fixed >= 0:
			return unsafe.Add(p, r.offset), fixed
		}
		header := *(*[]struct{})(unsafe.Add(p, r.offset))
		return unsafe.Pointer(unsafe.SliceData(header)), len(header)
	}
}

func (c *compiler) lengthOf(r reference) expr {
	items := c.items(r)
	return computed(func(f *frame) int64 { _, n := items(f); return int64(n) })
}
