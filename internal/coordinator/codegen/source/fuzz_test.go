package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fuzzParser checks that no text makes a parser panic, and that whatever it
// reports is on a line of that text.
func fuzzParser(f *testing.F, extension string, seeds ...string) {
	samples, _ := filepath.Glob("../testdata/types/*/*" + extension)
	for _, name := range samples {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	for _, seed := range append(seeds, strings.Repeat("(", 200)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Count(text, "\n") + 1
		decls, problems := ParseTypes("a/a.components"+extension, text)
		for _, d := range decls {
			if problems = append(problems, d.Problems...); d.Line < 1 || d.Line > lines {
				t.Errorf("%s is on line %d of %d", d.Name, d.Line, lines)
			}
		}
		for _, p := range problems {
			if p.Line < 1 || p.Line > lines || p.Message == "" {
				t.Errorf("in %d lines: %v", lines, p)
			}
		}
		_, _ = ParseSystem("a/a.system"+extension, text)
	})
}

func FuzzPython(f *testing.F) {
	fuzzParser(f, ".py", "@system(has_all=[a.B], on=['clock'], priority=-1)\ndef run(t): pass", "__all__ = ['A']\ntype A = Literal['x']")
}

func FuzzTypeScript(f *testing.F) {
	fuzzParser(f, ".ts", "import * as c from 'cognet'\nexport default c.system({on: [a.B], run(t) { /[(]/.test(`${t}`) }})", "const enum A {B='b'} export {A}")
}

func FuzzRust(f *testing.F) {
	fuzzParser(f, ".rs", "#[cfg(test)] mod tests {} pub type A = (u8, u8); use a::{b as c, d::{e}};",
		"use a::{self as c, B, d::*}; type F = c::G; system! { on: [B, \"clock\"], settings: S, run: |t, s| () } settings! { enum E { A } struct S { e: Vec<E> = vec![E::A] } }")
}
