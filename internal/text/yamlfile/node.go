// Package yamlfile reads the YAML that people type: configs, scenarios and behaviours.
//
// Parse gives a tree that remembers files and lines, Merge, Set and Expand layer it, and Decode fills
// a struct from it. Every step reports all of its problems at once. The package opens no file.
package yamlfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind is the shape of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is one value of a file, with aliases and merge keys resolved. A scalar stays text until a
// destination gives it a type, so `name: no` and `bus: 01` mean what they say.
type Node struct {
	Kind   Kind
	Text   string // of a Scalar; for a Null, "null" if it was spelt out and "" if left blank
	Quoted bool
	Keys   []string // of a Map, in the file's order
	Values []*Node  // of a Map, matching Keys
	Items  []*Node  // of a List
	File   string
	Line   int  // for a value in a Map, the line of its key
	Secret bool // set by Decode under a field tagged secret:"true"

	parent   *Node
	reported bool // an earlier step has explained what is wrong here
}

// Get returns the value of a key, or nil. A nil node has no keys.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if i := slices.Index(n.Keys, key); i >= 0 {
		return n.Values[i]
	}
	return nil
}

// Elements returns the items of a list, nothing for a null, and any other node as a list of one.
func (n *Node) Elements() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Find returns the node at a dotted key such as "a.b[2].c", or the nearest one above it that exists.
func (n *Node) Find(key string) *Node {
	for _, step := range splitKey(key) {
		next := n.child(step)
		if next == nil {
			break
		}
		n = next
	}
	return n
}

func (n *Node) child(step string) *Node {
	if n == nil || n.Kind != List {
		return n.Get(step)
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items) {
		return n.Items[i]
	}
	return nil
}

// Key returns the dotted key that leads from the top of the tree to n.
func (n *Node) Key() string {
	if n == nil || n.parent == nil {
		return ""
	}
	if i := slices.Index(n.parent.Values, n); i >= 0 {
		return joinKey(n.parent.Key(), n.parent.Keys[i])
	}
	if i := slices.Index(n.parent.Items, n); i >= 0 {
		return indexKey(n.parent.Key(), i)
	}
	return ""
}

// Problem returns a problem at n's file, line and key.
func (n *Node) Problem(format string, args ...any) Problem {
	p := Problem{Key: n.Key(), Message: fmt.Sprintf(format, args...)}
	if n != nil {
		p.File, p.Line = n.File, n.Line
	}
	return p
}

// Clone returns a deep copy that is the top of its own tree.
func (n *Node) Clone() *Node { return n.copyIf(func(*Node) bool { return true }) }

// WithoutSecrets returns a deep copy that lacks the nodes which Decode found to be secret.
func (n *Node) WithoutSecrets() *Node { return n.copyIf(func(c *Node) bool { return !c.Secret }) }

func (n *Node) copyIf(keep func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.parent, c.Keys, c.Values, c.Items = nil, nil, nil, nil
	for i, v := range n.Values {
		if keep(v) {
			c.add(n.Keys[i], v.copyIf(keep))
		}
	}
	for _, v := range n.Items {
		if keep(v) {
			c.push(v.copyIf(keep))
		}
	}
	return &c
}

// Put gives a key of a Map a value, in place of any that it has.
func (n *Node) Put(key string, v *Node) {
	if i := slices.Index(n.Keys, key); i >= 0 {
		v.parent, n.Values[i] = n, v
		return
	}
	n.add(key, v)
}

// Delete removes a key from a Map, if it is there.
func (n *Node) Delete(key string) {
	if i := slices.Index(n.Keys, key); i >= 0 {
		n.Keys, n.Values = slices.Delete(n.Keys, i, i+1), slices.Delete(n.Values, i, i+1)
	}
}

func (n *Node) add(key string, v *Node) {
	v.parent, n.Keys, n.Values = n, append(n.Keys, key), append(n.Values, v)
}

func (n *Node) push(v *Node) { v.parent, n.Items = n, append(n.Items, v) }

func (n *Node) walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, c := range slices.Concat(n.Values, n.Items) {
		c.walk(visit)
	}
}

func (n *Node) isSpeltNull() bool { return n.Kind == Null && n.Text != "" }

func splitKey(key string) []string {
	return strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

func joinKey(above, key string) string {
	if above == "" || key == "" || key[0] == '[' {
		return above + key
	}
	return above + "." + key
}

func indexKey(above string, i int) string { return above + "[" + strconv.Itoa(i) + "]" }
