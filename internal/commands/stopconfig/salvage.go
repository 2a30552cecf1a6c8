package stopconfig

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/textfile"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

const (
	maxExtends = 8
	// maxParses bounds the work on one file that is not YAML as it stands.
	maxParses = 200
	// again ends a key that was given before, so that the parser keeps both.
	again = "~again"
)

// file returns a file's keys, laid over those of the file that it extends. It
// is an empty map if nothing can be read.
func (r *reader) file(path string, depth int) *yamlfile.Node {
	text, err := readText(path)
	if err != nil {
		r.gap("%s cannot be read", path)
	}
	root := r.salvage(path, text)
	extends := valuesOf[robot.Config](root, "extends")
	if len(extends) == 0 {
		return root
	}
	_ = extends[0].Expand(os.LookupEnv) // a value whose variable is not set fails to decode
	bases := decoded[string](extends)
	if len(bases) == 0 || depth >= maxExtends {
		r.gap("what %s extends cannot be read", path)
		return root
	}
	if !filepath.IsAbs(bases[0]) {
		bases[0] = filepath.Join(filepath.Dir(path), bases[0])
	}
	return yamlfile.Merge(r.file(bases[0], depth+1), root)
}

// readText also takes a file with zero bytes in it, as a power cut can leave.
func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	if clean, err := textfile.Clean(data); err == nil {
		return string(clean), nil
	}
	return strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", ""), "?"), err
}

// salvage parses a text, leaving out as little as it can of what is not YAML.
func (r *reader) salvage(path, text string) *yamlfile.Node {
	s := salvager{path: path, lines: strings.Split(text, "\n")}
	if !s.parses(s.lines) {
		for _, b := range s.blocks() {
			if left := s.repair(b); left != "" && s.mayListMotors(b) {
				r.gap("%s of %s is not YAML, and was left out", left, path)
			}
		}
	}
	root := s.parseWithRepeats()
	if root == nil || root.Kind != yamlfile.Map {
		if strings.TrimSpace(text) != "" {
			r.gap("%s is not a config", path)
		}
		return &yamlfile.Node{Kind: yamlfile.Map}
	}
	return root
}

// salvager blanks lines, and so keeps the numbers of the others.
type salvager struct {
	path   string
	lines  []string
	parsed int // how many times
}

// block is a key at the left margin, with the lines below it.
type block struct {
	key        string
	start, end int
}

func (s *salvager) parse(lines []string) (*yamlfile.Node, yamlfile.Problems) {
	return yamlfile.Parse(s.path, []byte(strings.Join(lines, "\n")))
}

func (s *salvager) parses(lines []string) bool {
	s.parsed++
	if s.parsed > maxParses {
		return false
	}
	root, _ := s.parse(lines)
	return root != nil && root.Kind == yamlfile.Map
}

var atMargin = regexp.MustCompile(`^(\w+|---)`)

func (s *salvager) blocks() []block {
	blocks := []block{{}}
	for i, line := range s.lines {
		if key := atMargin.FindString(line); key != "" {
			blocks = append(blocks, block{key: key, start: i})
		}
		blocks[len(blocks)-1].end = i + 1
	}
	return blocks
}

// mayListMotors is false only for a block that is plainly about something else.
func (s *salvager) mayListMotors(b block) bool {
	return b.key != "---" && b.key != "" && (suggest.Closest(b.key, []string{"motors", "extends"}) != "" || !slices.Contains(keysOf[robot.Config](), b.key))
}

// repair makes a block parse by itself, and says what it left out. That is one
// line, as near as can be to where the parser stopped, or else all from there on.
func (s *salvager) repair(b block) (leftOut string) {
	lines := s.lines[b.start:b.end]
	if s.parses(lines) {
		return ""
	}
	if !s.mayListMotors(b) {
		clear(lines)
		return "a section"
	}
	stopped := len(lines)
	if _, problems := s.parse(lines); len(problems) > 0 && problems[0].Line > 0 {
		stopped = min(problems[0].Line, stopped)
	}
	for i := stopped - 1; i > 0 && s.parsed < maxParses; i-- {
		line := lines[i]
		lines[i] = ""
		if s.parses(lines) {
			return "a line"
		}
		lines[i] = line
	}
	for end := stopped - 1; end > 0 && s.parsed < maxParses; end-- {
		if s.parses(lines[:end]) {
			clear(lines[end:])
			return "part of a section"
		}
	}
	clear(lines)
	return "a section"
}

var repeatedKey = regexp.MustCompile(`^the key "(.*)" is already given`)

// parseWithRepeats renames each key that was given before, of which the parser
// would keep only the first.
func (s *salvager) parseWithRepeats() *yamlfile.Node {
	const rounds = 4 // each lets a key be given once more
	root, problems := s.parse(s.lines)
	for range rounds {
		renamed := false
		for _, p := range problems {
			if match := repeatedKey.FindStringSubmatch(p.Message); match != nil && p.Line > 0 && p.Line <= len(s.lines) {
				s.lines[p.Line-1], renamed = renameLast(s.lines[p.Line-1], match[1]), true
			}
		}
		if !renamed {
			break
		}
		if next, more := s.parse(s.lines); next != nil {
			root, problems = next, more
		}
	}
	return root
}

// renameLast renames the last place on a line at which a key is given.
func renameLast(line, key string) string {
	code, _, _ := strings.Cut(line, " #")
	given, err := regexp.Compile(`(?:^|[\s{,"'])(` + regexp.QuoteMeta(key) + `)["']?\s*:`)
	if err != nil {
		return line
	}
	places := given.FindAllStringSubmatchIndex(code, -1)
	if len(places) == 0 {
		return line
	}
	end := places[len(places)-1][3]
	return line[:end] + again + line[end:]
}
