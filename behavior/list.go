package behavior

import (
	"bytes"
	"reflect"
	"unsafe"
)

// list is the compiled value of a field that is a list of varying length.
type list struct {
	field reflect.Type
	array reflect.Type // of as many items as the rule gives
	items []fieldWriter
}

// listRoom is what a frame keeps for one list. The world shares the items of a list that has been
// written, so they must never change. They are built in a draft, and copied only if they are new.
type listRoom struct {
	draft   reflect.Value // an array
	written reflect.Value // a slice, not valid before the first write
}

// listWriter compiles the items of such a field.
func (c *compiler) listWriter(t reflect.Type, offset uintptr, n *node) fieldWriter {
	l := &list{field: t, array: reflect.ArrayOf(len(n.Items), t.Elem())}
	l.items = c.writers(l.array, 0, n)
	return func(f *frame, p unsafe.Pointer) {
		// Any slice is three words, of which the first is a pointer.
		*(*[]byte)(unsafe.Add(p, offset)) = *(*[]byte)(l.build(f).Addr().UnsafePointer())
	}
}

func (l *list) build(f *frame) reflect.Value {
	room := f.lists[l]
	if room == nil {
		if f.lists == nil {
			f.lists = map[*list]*listRoom{}
		}
		room = &listRoom{draft: reflect.New(l.array).Elem()}
		f.lists[l] = room
	}
	draft := room.draft.Addr().UnsafePointer()
	for _, write := range l.items {
		write(f, draft)
	}
	size := l.array.Size()
	if !room.written.IsValid() || !bytes.Equal(unsafe.Slice((*byte)(draft), size), unsafe.Slice((*byte)(room.written.UnsafePointer()), size)) {
		room.written = reflect.New(l.field).Elem()
		room.written.Set(reflect.MakeSlice(l.field, l.array.Len(), l.array.Len()))
		reflect.Copy(room.written, room.draft)
	}
	return room.written
}
