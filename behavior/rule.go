package behavior

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// rule is one compiled behaviour.
type rule struct {
	name      string
	key       string // its instances' entities in the world start with this
	version   string // the hash of its content
	onceKey   string // empty without once
	keyLength int    // of the longest key that its state puts before an entity
	declared  *node

	first, end int // its nodes' numbers; the first is its trigger
	scope      int // the index of a query, or -1
	trigger    trigger
	delay      time.Duration
	cooldown   time.Duration
	locals     []variable
	body       statement

	queries map[string]int
	folders []string // of the components in its scope
}

func (c *compiler) declareRule(name string, n *node) {
	var text struct {
		On       *node `required:"true"`
		Scope    *node
		Queries  *node
		Locals   *node
		Once     bool
		Delay    time.Duration `min:"0s" max:"8760h"`
		Cooldown time.Duration `min:"0s" max:"8760h"`
		Do       *node         `required:"true"`
	}
	c.checkLabel(name, n)
	if i := slices.IndexFunc(c.rules, func(r *rule) bool { return r.name == name }); i >= 0 {
		first := c.rules[i].declared
		c.report(n, "a rule of this name is already at %s:%d: rename one", first.File, first.Line)
	}
	c.decode(n, &text)
	r := &rule{
		name: name, key: name + ":", version: contentHash(n), declared: n,
		scope: -1, delay: text.Delay, cooldown: text.Cooldown, queries: map[string]int{},
	}
	if text.Once {
		r.onceKey, c.versions[r.version] = r.version+":", true
	}
	var ok bool
	if r.first, ok = c.number(n.Find("on")); !ok {
		return
	}
	c.rule = r
	defer func() { c.rule = nil }()
	if text.Scope != nil {
		r.scope, r.folders = c.query(text.Scope)
	}
	c.eachPair(text.Queries, func(name string, n *node) {
		c.checkName(name, n)
		r.queries[name], _ = c.query(n)
	})
	c.eachPair(text.Locals, func(local string, n *node) {
		c.checkName(local, n)
		if len(r.locals) == maxVariables {
			c.report(text.Locals, "there are more than %d locals: use fewer", maxVariables)
			return
		}
		r.locals = append(r.locals, variable{name: local, key: name + "." + local + ":", start: c.startingValue(n)})
	})
	if text.On != nil && text.On.Kind != yamlfile.Null {
		r.trigger = c.trigger(text.On)
	}
	r.body = c.block(text.Do)
	r.end, r.keyLength = len(c.paths), max(len(r.key), len(r.onceKey))
	for _, local := range r.locals {
		r.keyLength = max(r.keyLength, len(local.key))
	}
	c.locals = max(c.locals, len(r.locals))
	c.rules = append(c.rules, r)
}

// number gives a node the next number in pre-order, unless the program is full.
func (c *compiler) number(n *node) (int, bool) {
	if len(c.paths) == maxNodes {
		c.problems.Add(yamlfile.Problem{File: n.File, Message: fmt.Sprintf("the rules have more than %d nodes in all: move some of the logic into a system", maxNodes)})
		return 0, false
	}
	c.paths = append(c.paths, n.Key())
	return len(c.paths) - 1, true
}

// contentHash identifies what a rule says. Its name, file, comments, quoting, line breaks and order
// of keys do not count. Saved once flags depend on it, so it must never change.
func contentHash(n *node) string {
	h := sha256.New()
	writeContent(h, n)
	return hex.EncodeToString(h.Sum(nil)[:8])
}

func writeContent(w io.Writer, n *node) {
	fmt.Fprintf(w, "%q(", strings.Join(strings.Fields(n.Text), " "))
	for _, key := range slices.Sorted(slices.Values(n.Keys)) {
		fmt.Fprintf(w, "%q:", key)
		writeContent(w, n.Get(key))
	}
	for _, item := range n.Items {
		writeContent(w, item)
	}
	fmt.Fprint(w, ")")
}
