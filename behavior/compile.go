package behavior

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

type node = yamlfile.Node

// document is one behaviour file.
type document struct {
	Version   int `enum:"1"`
	Variables *node
	Positions *node
	Templates *node
	Rules     *node
}

// variable is a shared variable or a local.
type variable struct {
	name  string
	key   string // its entity in the world; for a local, the part before the instance's entity
	start value

	declared  *node // nil for one that is only mentioned
	firstRead *node
	written   bool
}

type compiler struct {
	*Program
	components []Component
	positions  []positionSource
	firstReads map[*Component]*node
	problems   yamlfile.Problems
	spelled    map[string]expr // words such as False that are constants; see otherSpellings

	at       *node // what is being compiled, for problems
	rule     *rule // nil outside rules
	bindings []binding
	depth    int // of nodes
	terms    int
}

// Compile turns behaviour files into one program, in which rules run in the order given.
// The error lists every problem, one a line, with its file, line and path.
func Compile(schema Schema, sources ...Source) (*Program, error) {
	c := newCompiler(schema)
	c.compile(sources)
	if spelled := c.spelledConstants(); len(c.problems) > 0 && len(spelled) > 0 {
		c = newCompiler(schema)
		c.spelled = spelled
		c.compile(sources)
	}
	if err := c.problems.Err(); err != nil {
		return nil, err
	}
	c.warnOfUnwrittenVariables()
	return c.Program, nil
}

func (c *compiler) compile(sources []Source) {
	var docs []document
	for _, source := range sources {
		root, problems := yamlfile.Parse(source.Name, []byte(source.Text))
		c.problems = append(c.problems, problems...)
		if root == nil {
			continue
		}
		var doc document
		if root.Kind == yamlfile.Null {
			c.report(root, `the file is empty: give it rules, or write "rules: {}" to have none`)
		}
		c.decode(root, &doc)
		docs = append(docs, doc)
	}
	// Each kind of declaration is taken from all files before the next, so files may come in any order.
	for _, declare := range []func(document){
		func(d document) { c.eachPair(d.Variables, c.declareVariable) },
		c.declarePositions,
		func(d document) { c.eachPair(d.Templates, c.declareTemplate) },
		func(d document) { c.eachPair(d.Rules, c.declareRule) },
	} {
		for _, doc := range docs {
			declare(doc)
		}
	}
	c.checkWriters()
}

func newCompiler(schema Schema) *compiler {
	c := &compiler{firstReads: map[*Component]*node{}, Program: &Program{
		slots:     stateSlots(),
		templates: map[string]*template{},
		entities:  map[string]bool{robot: true, resources: true},
		versions:  map[string]bool{},
	}}
	for _, e := range schema.Entities {
		c.entities[e] = true
	}
	position := Component{Name: c.slots[slotPosition].Name, Type: c.slots[slotPosition].Type, Position: true}
	for _, component := range schema.Components {
		if component.Name == position.Name {
			position.Unwritten, position.ReadOnly = component.Unwritten, component.ReadOnly
		} else if !slices.ContainsFunc(c.slots, func(s Slot) bool { return s.Name == component.Name }) {
			c.components = append(c.components, component)
		}
	}
	c.components = append(c.components, position)
	for i := range c.components {
		if c.components[i].Position {
			c.addPosition(&c.components[i])
		}
	}
	return c
}

func (c *compiler) report(at *node, format string, args ...any) {
	c.problems.Add(at.Problem(format, args...))
}

// decode fills a struct and reports whether it went without a problem.
func (c *compiler) decode(n *node, into any) bool {
	problems := yamlfile.Decode(n, into)
	for _, p := range problems {
		c.problems.Add(p)
	}
	return len(problems) == 0
}

// eachPair visits the pairs of a map, which may be absent.
func (c *compiler) eachPair(n *node, visit func(key string, value *node)) {
	if n == nil || n.Kind == yamlfile.Null {
		return
	}
	if n.Kind != yamlfile.Map {
		c.report(n, `expected "name: value" pairs, without dashes before them`)
	}
	for i, key := range n.Keys {
		visit(key, n.Values[i])
		if isCutShort(n.Values[i].Text) {
			return // that is reported, and the keys after it are the rest of the expression
		}
	}
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,31}$`)
	label      = regexp.MustCompile(`^[A-Za-z][\w-]{0,31}$`)
	reserved   = strings.Fields("self robot world none dt elapsed pi true false nil and or not in if else let matches contains startsWith endsWith")
)

// checkName reports a name that expressions could not use, or that would hide another.
func (c *compiler) checkName(name string, at *node) {
	switch {
	case !identifier.MatchString(name):
		c.report(at, "%q cannot be used in expressions: name it with up to 32 letters, digits and _", name)
	case slices.Contains(reserved, name):
		c.report(at, "%q already has a meaning in expressions: choose another name", name)
	case slices.Contains(c.namesInScope(), name):
		c.report(at, "%q is already the name of a variable, local, query or let: choose another", name)
	}
}

func (c *compiler) checkLabel(name string, at *node) {
	if !label.MatchString(name) {
		c.report(at, "a name is a letter and then up to 31 letters, digits, - and _: rename it")
	}
}

func (c *compiler) declareVariable(name string, n *node) {
	if i := indexOf(c.variables, name); i >= 0 && c.variables[i].declared != nil {
		first := c.variables[i].declared
		c.report(n, "the variable is already declared at %s:%d: all files share it, so keep one", first.File, first.Line)
		return
	}
	c.checkName(name, n)
	c.addVariable(variable{name: name, start: c.startingValue(n), declared: n}, n)
}

func (c *compiler) addVariable(v variable, at *node) int {
	if len(c.variables) >= maxVariables {
		c.report(at, "there are more than %d variables: use locals, or fewer", maxVariables)
		return 0
	}
	v.key = variableKey + v.name
	c.variables = append(c.variables, v)
	return len(c.variables) - 1
}

func indexOf(variables []variable, name string) int {
	return slices.IndexFunc(variables, func(v variable) bool { return v.name == name })
}

// startingValue reads a declaration: a constant, or {type, value} with the value optional.
func (c *compiler) startingValue(n *node) (start value) {
	var long struct {
		Type  kind `enum:"bool,int,float,vec3,entity" required:"true"`
		Value *node
	}
	if n.Kind == yamlfile.Map {
		if !c.decode(n, &long) || long.Value == nil {
			return value{Type: long.Type}
		}
		n = long.Value
	}
	x := c.expression(n, long.Type)
	switch {
	case x.kind() == "":
	case !x.constant:
		c.report(n, `a starting value must be a constant, such as 0, 0.5, false, [1, 0, 0] or none; set anything else in a rule with "on: start"`)
	default:
		x.store()(&frame{}, &start)
	}
	return start
}

func (c *compiler) warnOfUnwrittenVariables() {
	for _, v := range c.variables {
		if v.declared != nil || v.written {
			continue
		}
		var others []string
		for _, other := range c.variables {
			if other.declared != nil || other.written {
				others = append(others, other.name)
			}
		}
		hint := suggest.Hint(v.name, others)
		if _, ok := otherSpellings[strings.ToLower(v.name)]; ok {
			hint = ": write true, false or none, and declare the variable that holds it"
		}
		c.warnings.Add(v.firstRead.Problem("the variable %q is read but never declared or written, so it is always 0%s", v.name, hint))
	}
}

// slot returns a component's slot, giving it one if it has none.
func (c *compiler) slot(component *Component) int {
	i := slices.IndexFunc(c.slots, func(s Slot) bool { return s.Name == component.Name })
	if i < 0 {
		i = len(c.slots)
		c.slots = append(c.slots, Slot{Name: component.Name, Type: component.Type})
	}
	return i
}

func (c *compiler) readSlot(component *Component) int {
	i := c.slot(component)
	c.slots[i].Read, c.slots[i].Optional = true, false
	if c.firstReads[component] == nil {
		c.firstReads[component] = c.at
	}
	return i
}

func (c *compiler) checkWriters() {
	for i := range c.components {
		component := &c.components[i]
		if at := c.firstReads[component]; at != nil && component.Unwritten && !c.slots[c.slot(component)].Written {
			c.report(at, "nothing on this robot writes %s: add its device or system, list it under inputs, or give it a value under world", component.Name)
		}
	}
}
