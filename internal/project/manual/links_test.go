package manual

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors gives the page's headings as GitHub names them.
func anchors(page Page) (names []string) {
	for _, h := range heading.FindAllStringSubmatch(page.Prose, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksResolveAndEveryPageIsLinkedTo(t *testing.T) {
	pages, linked := must(Pages(top)), map[string]bool{}
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(page.Prose, ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page.Name
			if file != "" {
				target = path.Join(path.Dir(page.Name), file)
				linked[target] = true
			}
			if _, err := os.Stat(path.Join(top, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.Name, target)
			} else if anchor != "" && !slices.ContainsFunc(pages, func(p Page) bool { return p.Name == target && slices.Contains(anchors(p), anchor) }) {
				t.Errorf("%s links to %s, which has no heading #%s", page.Name, target, anchor)
			}
		}
	}
	for _, page := range pages {
		if path.Dir(page.Name) == "docs" && !linked[page.Name] {
			t.Errorf("no page links to %s", page.Name)
		}
	}
}
