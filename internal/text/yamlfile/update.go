package yamlfile

import (
	"reflect"
	"slices"
)

// Update changes the keys that a tree gives in a struct that Decode has filled, and
// checks each section on the way to them as Decode does. It sets no defaults, and
// writes through no pointer, map or slice, which a copy of the struct may share.
func Update(n *Node, into any) Problems {
	d := decoder{bad: map[string]bool{}}
	d.update(n, reflect.ValueOf(into).Elem(), "", "")
	return d.problems.sorted()
}

func (d *decoder) update(n *Node, v reflect.Value, key string, tag reflect.StructTag) {
	switch {
	case n.Kind == Map && v.Kind() == reflect.Pointer && !v.IsNil():
		private := reflect.New(v.Type().Elem())
		private.Elem().Set(v.Elem())
		v.Set(private)
		d.update(n, v.Elem(), key, tag)
	case n.Kind == Map && v.Kind() == reflect.Struct:
		d.updateFields(n, v, key)
	case n.Kind == Map && v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		d.updateEntries(n, v, key, tag)
	default:
		v.SetZero()
		d.value(n, v, key, tag)
	}
}

func (d *decoder) updateFields(n *Node, v reflect.Value, key string) {
	fields := Fields(v.Type())
	for i, name := range n.Keys {
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == name }); at >= 0 {
			d.update(n.Values[i], v.FieldByIndex(fields[at].Index), joinKey(key, name), fields[at].Tag)
		} else {
			d.fail(n.Values[i], joinKey(key, name), "there is no such setting")
		}
	}
	d.check(n, v, key)
}

func (d *decoder) updateEntries(n *Node, v reflect.Value, key string, tag reflect.StructTag) {
	all := reflect.MakeMap(v.Type())
	for k, old := range v.Seq2() {
		all.SetMapIndex(k, old)
	}
	for i, name := range n.Keys {
		k, item := reflect.ValueOf(name).Convert(v.Type().Key()), fresh(v.Type().Elem())
		if old := all.MapIndex(k); old.IsValid() {
			item.Set(old)
		}
		d.update(n.Values[i], item, joinKey(key, name), tag)
		all.SetMapIndex(k, item)
	}
	v.Set(all)
}
