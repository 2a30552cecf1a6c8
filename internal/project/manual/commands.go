package manual

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Command is a use of cognet, or of a program that is built on it.
type Command struct {
	Place string
	Args  []string // after the program's name
	Whole bool     // it is in a block; prose may name a command without its arguments
}

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	prompted = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)`)
)

// Commands finds the page's uses of cognet, whether or not their blocks are run.
func (p Page) Commands() (commands []Command, err error) {
	for _, at := range codeSpan.FindAllStringSubmatchIndex(p.Prose, -1) {
		if words := strings.Fields(p.Prose[at[2]:at[3]]); len(words) > 1 && words[0] == "cognet" {
			place := fmt.Sprintf("%s:%d", p.Name, 1+strings.Count(p.Prose[:at[0]], "\n"))
			commands = append(commands, Command{Place: place, Args: words[1:]})
		}
	}
	for _, block := range p.Blocks {
		calls, err := callsIn(block.shell())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", block.Place, err)
		}
		for _, args := range calls {
			commands = append(commands, Command{block.Place, args, true})
		}
	}
	return commands, nil
}

// shell returns what a reader would type.
func (b Block) shell() (script string) {
	switch b.Language {
	case "sh":
		return b.Text
	case "console":
		for _, typed := range prompted.FindAllStringSubmatch(b.Text, -1) {
			script += typed[1] + "\n"
		}
	}
	return script
}

func callsIn(script string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, word := range call.Args {
			text, _ := expand.Literal(nil, word) // a substitution is some word, and here an empty one
			words = append(words, text)
		}
		words = withoutSudo(words)
		if len(words) == 3 && words[0] == "sh" && words[1] == "-c" {
			inner, err := callsIn(words[2])
			if err != nil {
				return nil, err
			}
			calls = append(calls, inner...)
		} else if _, args, ok := Program(words); ok {
			calls = append(calls, args)
		}
	}
	return calls, nil
}

func withoutSudo(words []string) []string {
	switch {
	case len(words) > 2 && words[0] == "sudo" && words[1] == "-u":
		return words[3:]
	case len(words) > 0 && words[0] == "sudo":
		return words[1:]
	}
	return words
}

// Program tells whether a command line starts cognet or a program that is built
// on it. The package is as go run was given it, or empty for cognet itself.
func Program(words []string) (pkg string, args []string, ok bool) {
	switch {
	case len(words) > 0 && slices.Contains([]string{"cognet", "bin/cognet"}, strings.TrimPrefix(words[0], "./")):
		return "", words[1:], true
	case len(words) > 2 && words[0] == "go" && words[1] == "run" &&
		(words[2] == "." || words[2] == "./cmd/cognet" || strings.HasPrefix(words[2], "./examples/")):
		return words[2], words[3:], true
	}
	return "", nil, false
}
