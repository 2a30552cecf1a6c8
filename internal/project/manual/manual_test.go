package manual

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const top = "../../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachPage(t *testing.T, test func(t *testing.T, page Page)) {
	pages, err := Pages(top)
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		t.Run(page.Name, func(t *testing.T) { test(t, page) })
	}
}

func (b Block) excused() bool { return b.Notes["not run"] != "" }

func TestEveryBlockIsTestedOrSaysWhyNot(t *testing.T) {
	eachPage(t, func(t *testing.T, page Page) {
		for _, b := range page.Blocks {
			switch {
			case b.excused():
				if len(strings.Fields(b.Notes["not run"])) < 3 || len(b.Notes) > 1 {
					t.Errorf("%s: say in a few words why it is not run, and give it no other note", b.Place)
				}
			case b.Language == "":
				if calls, _ := callsIn(strings.ReplaceAll(b.Text, "$ ", "")); len(calls) > 0 {
					t.Errorf("%s holds commands: mark it as sh or console", b.Place)
				}
			case b.Language == "json":
				if !json.Valid([]byte(b.Text)) {
					t.Errorf("%s is not JSON", b.Place)
				}
			case b.shell() != "", b.Language == "yaml", b.Language == "go": // each has a test of its own
			case b.Notes["file"] == "" || b.Notes["then"] == "":
				t.Errorf("%s: nothing tests this %s: give it the notes file and then, or not run", b.Place, b.Language)
			}
		}
	})
}

const sample = "Run `cognet\nget`.\n\n<!-- first: a -->\n<!-- first: b -->\n  ```sh\n  sudo -u x sh -c 'cd / && cognet check \"a b\"'\n  go run . stop | cat\n  ```\n" +
	"```console\n$ cognet set \\\n x\ncognet: no\n```\n"

func TestAPageGivesItsBlocksAndCommands(t *testing.T) {
	page := must(parse("p.md", sample))
	if len(page.Blocks) != 2 || page.Blocks[0].Notes["first"] != "a\nb" || len(page.Blocks[1].Notes) != 0 || strings.Contains(page.Prose, "sudo") {
		t.Errorf("%+v", page)
	}
	want := []Command{
		{"p.md:1", []string{"get"}, false},
		{"p.md:6", []string{"check", "a b"}, true},
		{"p.md:6", []string{"stop"}, true},
		{"p.md:10", []string{"set", "x"}, true},
	}
	if got := must(page.Commands()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAMisplacedNoteIsAnError(t *testing.T) {
	for _, text := range []string{"<!-- skip: it -->\n```sh\n```", "<!-- first: a -->\n\n```sh\n```", "```sh\nls"} {
		if _, err := parse("p.md", text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if page, err := parse("p.md", text); err == nil && strings.Count(page.Prose, "\n") != strings.Count(text, "\n") {
			t.Errorf("the prose of %q has lost its line numbers", text)
		}
	})
}
