package configdoc

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

//go:embed introduction.md
var introduction string

// guides names the page that explains each section.
var guides = map[string]string{
	"realtime": "performance", "imus": "sensors", "motors": "motors", "cameras": "cameras", "buttons": "sensors",
	"drive": "safety", "safety": "safety", "battery": "safety", "attitude": "attitude", "behaviors": "behaviors",
	"workers": "workers", "mqtt": "mqtt", "api": "api", "record": "recording", "sim": "simulation",
	"joints": "arms", "tags": "tags", "avoid": "avoiding",
}

// Reference returns the page docs/config.md: a table for each section.
func Reference() []byte {
	var page strings.Builder
	page.WriteString(introduction)
	root().walk("", func(place string, k key) {
		if k.kind != section {
			return
		}
		top, rest, _ := strings.Cut(strings.Replace(place, ".<key>", "", 1), ".")
		switch {
		case place == "":
			page.WriteString("\n## Top level\n")
		case rest != "":
			fmt.Fprintf(&page, "\n### `%s`\n", place)
		default:
			fmt.Fprintf(&page, "\n## `%s`\n", place)
			if guide := guides[top]; guide != "" {
				fmt.Fprintf(&page, "\nMore in [%s.md](%[1]s.md).\n", guide)
			}
		}
		page.WriteString("\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n")
		for _, child := range k.keys {
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", child.name, child.valueCell(below(place, child.name)), child.defaultCell(), escape(child.doc))
		}
	})
	return []byte(page.String())
}

var (
	escape      = strings.NewReplacer("*", `\*`, "|", `\|`, "<", `\<`, "$", `\$`).Replace
	notInAnchor = regexp.MustCompile(`[^a-z0-9_-]`)
)

func (k key) valueCell(place string) string {
	switch {
	case k.kind == section:
		return fmt.Sprintf("[section](#%s)", notInAnchor.ReplaceAllString(place, ""))
	case k.item != nil:
		return fmt.Sprintf("%s of %s", k.kind, k.item.valueCell(place+itemStep(k.kind)))
	case k.kind == vector:
		return "`{x, y, z}`"
	case k.choices != nil:
		return "`" + strings.Join(k.choices, "`, `") + "`"
	case k.secret:
		return "secret " + string(k.kind)
	case k.min != "" && k.max != "":
		return fmt.Sprintf("%s, %s to %s", k.kind, k.min, k.max)
	case k.min != "":
		return fmt.Sprintf("%s, at least %s", k.kind, k.min)
	case k.max != "":
		return fmt.Sprintf("%s, at most %s", k.kind, k.max)
	}
	return string(k.kind)
}

func (k key) defaultCell() string {
	if k.initial == nil {
		return ""
	}
	return fmt.Sprintf("`%v`", k.initial)
}
