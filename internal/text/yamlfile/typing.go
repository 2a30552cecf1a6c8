package yamlfile

import (
	"regexp"
	"strings"
)

const (
	curlyQuotes  = "“”„‘’«»"
	curlyMessage = `curly quotes, as word processors type them, are not quotes in YAML: retype them as "straight" ones`

	// Unicode noncharacters stand in for the braces of ${NAME} while the text is parsed,
	// because inside {...} or [...] YAML would read those as a nested map.
	openBrace, closeBrace = "\ufdd0", "\ufdd1"
)

var (
	bracedVariable = regexp.MustCompile(`\$\{(\w+(?::-[^{}\n]*)?)\}`)
	restore        = strings.NewReplacer(openBrace, "{", closeBrace, "}").Replace

	// A quoted string is matched first only so that it is passed over.
	oddSpace    = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\x{a0}\x{2007}\x{202f}\x{200b}\x{feff}]`)
	leadingTab  = regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`)
	joinedColon = regexp.MustCompile(`^\s*(- )?[\w-]+(:[^\s:]|\s*=)`)
)

// prepare undoes what editors and web pages do to text, keeping every line's number.
func prepare(text string) string {
	text = oddSpace.ReplaceAllStringFunc(text, func(match string) string {
		switch {
		case match[0] == '"' || match[0] == '\'':
			return match
		case match == "\u200b" || match == "\ufeff":
			return ""
		}
		return " "
	})
	return bracedVariable.ReplaceAllString(text, "$$"+openBrace+"${1}"+closeBrace)
}

// explainSyntax adds the likely cause to the parser's message. It quotes no text, which may be a secret.
func explainSyntax(text string, line int, message string) *Problem {
	if at := leadingTab.FindStringIndex(text); at != nil {
		return &Problem{Line: 1 + strings.Count(text[:at[0]], "\n"), Message: "this line is indented with a tab, which YAML forbids: indent with spaces"}
	}
	lines := strings.Split(text, "\n")
	for _, near := range []int{line, line - 1} {
		switch {
		case near < 1 || near > len(lines):
		case strings.HasPrefix(lines[near-1], "```"):
			return &Problem{Line: near, Message: "this line is a Markdown code fence, copied with the text: remove it and the one that closes it"}
		case strings.ContainsAny(lines[near-1], curlyQuotes):
			return &Problem{Line: near, Message: curlyMessage}
		case joinedColon.MatchString(lines[near-1]):
			return &Problem{Line: near, Message: `a key needs a colon and then a space: write "key: value"`}
		}
	}
	return &Problem{Line: line, Message: "this is not valid YAML (" + restore(message) +
		`): check the indentation and brackets, start a comment with #, and quote a value that holds ": " or starts with a symbol`}
}
