package behavior

import (
	"errors"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// expr is a compiled expression: a tree of closures, each specialised to its types, so that running
// it boxes nothing and looks up no name. After a fault the closures go on with zeros, and their
// result is discarded. The zero expr stands for a mistake that has been reported.
type expr struct {
	eval     any // a func(*frame) T, where T is bool, int64, float64, vec3 or string
	constant bool
}

func computed[T any](eval func(*frame) T) expr { return expr{eval: eval} }

func constant[T any](v T) expr { return expr{func(*frame) T { return v }, true} }

// as returns an expression's closure, or nil if it has another type.
func as[T any](x expr) func(*frame) T {
	eval, _ := x.eval.(func(*frame) T)
	return eval
}

func (x expr) kind() kind {
	switch x.eval.(type) {
	case func(*frame) bool:
		return kindBool
	case func(*frame) int64:
		return kindInt
	case func(*frame) float64:
		return kindFloat
	case func(*frame) vec3:
		return kindVec
	case func(*frame) string:
		return kindEntity
	}
	return ""
}

// store returns code that puts the expression's result in a value.
func (x expr) store() func(*frame, *value) {
	switch eval := x.eval.(type) {
	case func(*frame) bool:
		return func(f *frame, v *value) { *v = value{Type: kindBool, Bool: eval(f)} }
	case func(*frame) int64:
		return func(f *frame, v *value) { *v = value{Type: kindInt, Int: eval(f)} }
	case func(*frame) float64:
		return func(f *frame, v *value) { *v = value{Type: kindFloat, Float: eval(f)} }
	case func(*frame) vec3:
		return func(f *frame, v *value) { *v = value{Type: kindVec, Vec3: eval(f)} }
	case func(*frame) string:
		return func(f *frame, v *value) { *v = value{Type: kindEntity, Entity: eval(f)} }
	}
	return nil
}

// load returns the expression that reads a value of a known kind.
func load(k kind, at func(*frame) *value) expr {
	switch k {
	case kindBool:
		return computed(func(f *frame) bool { return at(f).Bool })
	case kindInt:
		return computed(func(f *frame) int64 { return at(f).Int })
	case kindFloat:
		return computed(func(f *frame) float64 { return at(f).Float })
	case kindVec:
		return computed(func(f *frame) vec3 { return at(f).Vec3 })
	case kindEntity:
		return computed(func(f *frame) string { return at(f).Entity })
	}
	return expr{}
}

func (c *compiler) mistake(format string, args ...any) expr {
	c.report(c.at, format, args...)
	return expr{}
}

// expression compiles a node's text, or a list of numbers as a vector, to the wanted kind if there is one.
func (c *compiler) expression(n *node, want kind) expr {
	c.at = n
	x, spelled := spelledScalar(n, want)
	switch {
	case spelled:
	case n.Kind == yamlfile.Scalar:
		if tree := c.parse(n.Text); tree != nil {
			x = c.term(tree, 0)
		}
	case n.Kind == yamlfile.List:
		parts := make([]expr, len(n.Items))
		for i, item := range n.Items {
			parts[i] = c.expression(item, kindFloat)
		}
		c.at = n
		x = c.apply("vec3", parts...)
	case n.Kind == yamlfile.Map:
		return c.mistake(`expected an expression, not "key: value" pairs: put one that holds ": " in quotes`)
	default:
		return c.mistake("the expression is missing: add one")
	}
	if want == "" {
		return x
	}
	return c.convert(x, want)
}

var (
	decimalComma = regexp.MustCompile(`^[^(\[]*\d,\d`)
	infinite     = regexp.MustCompile(`(?i)(^|[^\w\])])\.(inf|nan)\b`)
	loneEquals   = regexp.MustCompile(`[^=!<>]=[^=]`)
)

func isCutShort(text string) bool {
	return strings.Count(text, "(") > strings.Count(text, ")") && !strings.ContainsAny(text, `"'`)
}

func (c *compiler) parse(text string) ast.Node {
	if len(text) > maxExprLength {
		c.mistake("the expression is over %d characters: name its parts with let", maxExprLength)
		return nil
	}
	tree, err := parser.Parse(text)
	if err == nil {
		return tree.Node
	}
	cause := err.Error()
	if e, ok := errors.AsType[*file.Error](err); ok {
		cause = e.Message
	}
	fix := "check its operators and quotes"
	switch {
	case isCutShort(text):
		fix = "close its bracket; within {...} a comma ends the value, so there put the expression in quotes"
	case decimalComma.MatchString(text):
		fix = "write decimals with a point, not a comma"
	case infinite.MatchString(text):
		fix = "behaviours have only finite numbers, so give a large one such as 1e9"
	case strings.Contains(text, "−"):
		fix = "retype its minus sign as -"
	case loneEquals.MatchString(text):
		fix = "compare with ==, and change a variable with a set node"
	case strings.ContainsAny(text, "“”‘’"):
		fix = "retype its curly quotes as straight ones"
	}
	c.mistake("cannot read the expression %q (%s): %s", text, cause, fix)
	return nil
}

// term compiles one node of the parser's tree.
func (c *compiler) term(tree ast.Node, depth int) expr {
	c.terms++
	if c.terms > maxTerms {
		if c.terms == maxTerms+1 {
			c.mistake("the expressions have more than %d terms in all: move some of the logic into a system", maxTerms)
		}
		return expr{}
	}
	depth++
	if depth > maxExprDepth {
		return c.mistake("the expression is nested more than %d deep: name its parts with let", maxExprDepth)
	}
	switch t := tree.(type) {
	case *ast.BoolNode:
		return constant(t.Value)
	case *ast.NilNode:
		return constant("")
	case *ast.IntegerNode:
		return constant(int64(t.Value))
	case *ast.FloatNode:
		return constant(t.Value)
	case *ast.StringNode:
		return constant(t.Value)
	case *ast.IdentifierNode, *ast.MemberNode:
		return c.read(c.reference(t, depth))
	case *ast.ArrayNode:
		return c.call("vec3", t.Nodes, depth)
	case *ast.UnaryNode:
		return c.call(t.Operator, []ast.Node{t.Node}, depth)
	case *ast.BinaryNode:
		return c.call(t.Operator, []ast.Node{t.Left, t.Right}, depth)
	case *ast.ConditionalNode:
		return c.call("?:", []ast.Node{t.Cond, t.Exp1, t.Exp2}, depth)
	case *ast.BuiltinNode:
		return c.call(t.Name, t.Arguments, depth)
	case *ast.CallNode:
		if callee, ok := t.Callee.(*ast.IdentifierNode); ok {
			return c.call(callee.Value, t.Arguments, depth)
		}
	}
	return c.mistake("behaviours have no such form as %q: use operators, functions, fields and names", tree.String())
}

// converts reports whether one kind may be used as another: an int as a float, an entity
// as its position.
func converts(from, to kind) bool {
	return from == to || from == kindInt && to == kindFloat || from == kindEntity && to == kindVec
}

func (c *compiler) convert(x expr, to kind) expr {
	switch from := x.kind(); {
	case from == to || from == "":
		return x
	case from == kindFloat && to == kindInt:
		return c.mistake("expected an int, not a float: use int() or round(), or declare the variable with a point, as 0.0")
	case to == kindBool:
		return c.mistake("expected a bool, not this %s: compare it with something", from)
	case !converts(from, to):
		return c.mistake("expected type %s, not %s", to, from)
	case to == kindVec:
		return c.positionOf(as[string](x))
	}
	whole := as[int64](x)
	if x.constant {
		return constant(float64(whole(&frame{})))
	}
	return computed(func(f *frame) float64 { return float64(whole(f)) })
}
