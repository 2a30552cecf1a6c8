package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/cognet-robot/cognet/internal/text/textfile"
)

// Limits on one file.
const (
	MaxSize  = 512 << 10 // bytes
	maxDepth = 100
	maxNodes = 100_000 // after aliases are expanded
	maxKeys  = 5000    // the parser takes quadratic time over the keys of one map
)

// Parse reads one YAML document; file names it in problems. The node is nil if the text is not YAML.
// It is usable beside lesser problems, such as a repeated key, so that later steps can add theirs.
func Parse(file string, data []byte) (*Node, Problems) {
	if len(data) > MaxSize {
		return nil, Problems{{File: file, Message: fmt.Sprintf("the file is over %d KiB: is it the right one? If so, split it", MaxSize>>10)}}
	}
	clean, err := textfile.Clean(data)
	if err != nil {
		return nil, Problems{{File: file, Message: err.Error()}}
	}
	body, problem := parseDocument(prepare(string(clean)))
	if problem != nil {
		problem.File = file
		return nil, Problems{*problem}
	}
	b := builder{file: file, anchors: map[string]*Node{}}
	root := b.build(body, 1, 0)
	if b.fatal != nil {
		return nil, Problems{*b.fatal}
	}
	return root, b.problems
}

func parseDocument(text string) (body ast.Node, problem *Problem) {
	defer func() {
		if recover() != nil { // the parser indexes past the end of some unfinished texts
			body, problem = nil, &Problem{Message: "this is not valid YAML: look for an unfinished quote, bracket or escape"}
		}
	}()
	tokens := lexer.Tokenize(text)
	if p := checkTokens(tokens); p != nil {
		return nil, p
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		line, message := 0, err.Error()
		if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
			line, message = e.GetToken().Position.Line, e.GetMessage()
		}
		return nil, explainSyntax(text, line, message)
	}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		if body != nil {
			return nil, &Problem{Line: lineOf(doc.Body), Message: "a second YAML document starts here: remove the --- line above, or move the rest to a file of its own"}
		}
		body = doc.Body
	}
	return body, nil
}

// checkTokens refuses, before parsing, tags and the shapes that would take the parser too long.
func checkTokens(tokens token.Tokens) *Problem {
	brackets, onLine, line := 0, 0, 0
	keysAt := map[int]int{}
	for _, t := range tokens {
		if t.Position.Line != line {
			line, onLine = t.Position.Line, 0
		}
		switch t.Type {
		case token.TagType:
			if !strings.HasPrefix(t.Value, "!!") {
				return &Problem{Line: line, Message: `YAML reads text that starts with ! as a tag: put the whole value in "quotes"`}
			}
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType:
			onLine++
		case token.MappingValueType:
			if brackets == 0 && t.Prev != nil {
				column := t.Prev.Position.Column
				keysAt[column]++
				if keysAt[column] > maxKeys {
					return &Problem{Line: line, Message: fmt.Sprintf("more than %d keys at one indentation: split the file", maxKeys)}
				}
			}
		}
		if brackets+onLine > maxDepth {
			return &Problem{Line: line, Message: tooDeep}
		}
	}
	return nil
}

var tooDeep = fmt.Sprintf("values are nested more than %d deep: flatten them", maxDepth)

func lineOf(n ast.Node) int {
	if t := n.GetToken(); t != nil && t.Position != nil {
		return t.Position.Line
	}
	return 0
}

// builder turns the parser's tree into Nodes.
type builder struct {
	file     string
	anchors  map[string]*Node
	nodes    int
	text     int
	problems Problems
	fatal    *Problem
}

func (b *builder) report(line int, format string, args ...any) {
	b.problems.Add(Problem{File: b.file, Line: line, Message: fmt.Sprintf(format, args...)})
}

// admit counts one node against the limits.
func (b *builder) admit(line, depth, text int) bool {
	b.nodes++
	b.text += text
	switch {
	case b.fatal != nil:
	case depth > maxDepth:
		b.fatal = &Problem{File: b.file, Line: line, Message: tooDeep}
	case b.nodes > maxNodes || b.text > 8*MaxSize:
		b.fatal = &Problem{File: b.file, Line: line, Message: fmt.Sprintf(
			"with its aliases expanded the file is over %d values or %d KiB: use fewer aliases, or split it", maxNodes, 8*MaxSize>>10)}
	}
	return b.fatal == nil
}

func (b *builder) build(from ast.Node, line, depth int) *Node {
	n := &Node{File: b.file, Line: line}
	if from == nil || !b.admit(line, depth, 0) {
		return n
	}
	switch from := from.(type) {
	case *ast.NullNode:
		if from.Token.Type != token.ImplicitNullType {
			n.Text = "null"
		}
	case *ast.MappingNode:
		b.fillMap(n, from.Values, depth)
	case *ast.MappingValueNode:
		b.fillMap(n, []*ast.MappingValueNode{from}, depth)
	case *ast.MappingKeyNode:
		return b.build(from.Value, line, depth)
	case *ast.SequenceNode:
		n.Kind = List
		for _, item := range from.Values {
			n.push(b.build(item, max(line, lineOf(item)), depth+1))
		}
	case *ast.AnchorNode:
		n = b.build(from.Value, line, depth)
		b.anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		return b.alias(from.Value.GetToken().Value, n, depth)
	case *ast.TagNode:
		n = b.build(from.Value, line, depth)
		n.Quoted = n.Quoted || from.Start.Value == "!!str"
	case *ast.LiteralNode:
		n.Kind, n.Text, n.Quoted = Scalar, restore(from.Value.Value), true
	default:
		b.fillScalar(n, from.GetToken())
	}
	return n
}

func (b *builder) fillScalar(n *Node, t *token.Token) {
	n.Kind, n.Text = Scalar, restore(t.Value)
	n.Quoted = t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
	if bare := strings.TrimLeft(n.Text, curlyQuotes); !n.Quoted && bare != n.Text {
		b.report(n.Line, curlyMessage)
		n.Text = strings.TrimRight(bare, curlyQuotes)
	}
}

func (b *builder) alias(name string, at *Node, depth int) *Node {
	anchor := b.anchors[name]
	if anchor == nil {
		b.report(at.Line, "no anchor &%s comes before this alias: define it above, or quote the value if it is text", name)
		at.reported = true
		return at
	}
	if !b.admitCopy(anchor, at.Line, depth) {
		return at
	}
	n := anchor.Clone()
	n.Line = at.Line
	return n
}

func (b *builder) admitCopy(n *Node, line, depth int) bool {
	ok := b.admit(line, depth, len(n.Text))
	for i, c := range n.Values {
		b.text += len(n.Keys[i])
		ok = ok && b.admitCopy(c, line, depth+1)
	}
	for _, c := range n.Items {
		ok = ok && b.admitCopy(c, line, depth+1)
	}
	return ok
}

var (
	wholePart    = regexp.MustCompile(`^[-+]?[0-9]+$`)
	fractionPart = regexp.MustCompile(`^[0-9]+[a-zµ]*$`)
)

func (b *builder) fillMap(n *Node, pairs []*ast.MappingValueNode, depth int) {
	n.Kind = Map
	seen := map[string]*Node{}
	var merged []*Node
	var last *Node
	for _, pair := range pairs {
		line := lineOf(pair.Key)
		value := b.build(pair.Value, line, depth+1)
		if pair.Key.IsMergeKey() {
			merged = append(merged, value.Elements()...)
			continue
		}
		key := b.build(pair.Key, line, depth+1)
		switch first := seen[key.Text]; {
		case key.Kind == List || key.Kind == Map:
			b.report(line, "a key must be a plain name, not a list or a map")
		case value.Kind == Null && last != nil && last.Line == line && wholePart.MatchString(last.Text) && fractionPart.MatchString(key.Text):
			// In {radius: 0,035} the comma ended the value. Rejoined, it is explained like any decimal comma.
			last.Text += "," + key.Text
		case first != nil:
			b.report(line, "the key %s is already given on line %d: keep one of them", shown(key.Text), first.Line)
		default:
			n.add(key.Text, value)
			seen[key.Text], last = value, value
		}
	}
	for _, from := range merged {
		if from.Kind != Map && !from.reported {
			b.report(from.Line, "<< merges maps only: give it an alias of a map, such as <<: *defaults")
		}
		for i, key := range from.Keys {
			if seen[key] == nil {
				seen[key] = from.Values[i]
				n.add(key, from.Values[i])
			}
		}
	}
}
