package workers

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
)

// writeFiles writes files under a folder, which it returns.
func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// changeKeepingItsDate is what a copy or a rollback does to a file.
func changeKeepingItsDate(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.Chtimes(filepath.Join(writeFiles(t, dir, map[string]string{name: text}), name), time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
}

func stockCatalog(t *testing.T) *codegen.Catalog {
	t.Helper()
	catalog, err := codegen.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func readRust(t *testing.T, text string) (Definition, error) {
	t.Helper()
	const file = "Body/wheel_odometry.system.rs"
	return ReadFile(filepath.Join(writeFiles(t, t.TempDir(), map[string]string{file: text}), file), stockCatalog(t))
}

func TestARustFileIsReadWithoutACompiler(t *testing.T) {
	got, err := readRust(t, `
use components::{body::{self, Pose as Place}, joint::State};
// system! { writes: [Nothing] }
fn brace<'a>(_: &'a str) -> (char, &'a str) { ('}', r#"system! {"#) }
::cognet::system!(
    has_all: [State], recalls: [Place], writes: [components::body::Pose,],
    on: [body::IMU, "10hz"], priority: -2, timeout_ms: 1_500,
    run: odometry::<f32, 2>
);`)
	want := Definition{
		Name: "body/wheel-odometry", HasAll: []string{"joint/state"}, Recalls: []string{"body/pose"}, Writes: []string{"body/pose"},
		On: []string{"body/imu", "10hz"}, Priority: -2, TimeoutMS: 1500,
	}.withDefaults()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARustComponentIsFoundHoweverItIsImported(t *testing.T) {
	for head, name := range map[string]string{
		"":                                     "::components::drive::Auto",
		"use components::*;":                   "drive::Auto",
		"use components::{body::*, drive::*};": "Auto",
		"use components::drive::{self as d};":  "d::Auto",
		"use d::Auto; use components::drive as d;":                          "Auto",
		"type Command = Auto; use components::drive::*;":                    "Command",
		"type Command = ::components::drive::Auto; use a as b; use b as a;": "Command",
	} {
		got, err := readRust(t, head+"cognet::system! { writes: ["+name+"], run: f }")
		if err != nil || !reflect.DeepEqual(got.Writes, []string{"drive/auto"}) {
			t.Errorf("%s %s: got %v, %v", head, name, got.Writes, err)
		}
	}
}

func TestAMistakeInARustFileNamesItsLineAndTheFix(t *testing.T) {
	const tuned = "system! { settings: S, run: f }\nsettings! { enum E { ABc, Abc } struct S { "
	for text, want := range map[string]string{
		"fn main() {}":                                         "exactly one system: write cognet::system!",
		"\nsystem! { on: [] }":                                 ":2: this system has no function",
		"system! { on: [],\non: [], run: f }":                  ":2: on is given twice",
		"use a as b; use b as a;\nsystem! { on: [a], run: f }": "is not a component",
		"system! { run: f,\nwrites: [drive::Auto] }":           ":2: run comes last: move writes above it",
		"system! {\nhasAll: [body::Pose], run: f }":            `:2: a definition has no key "hasAll"`,
		"system! {\nwrites: [drive::Atuo], run: f }":           `:2: drive::Atuo is not a component`,
		"system! {\ntimeout_ms: LIMIT, run: f }":               ":2: `timeout_ms:LIMIT` must be written out",
		"system! {\nsettings: S, run: f } struct S {}":         ":2: settings are read without running the file: name a struct",
		tuned + "a: f64 } }":                                   ":2: settings.a: it needs a default",
		tuned + "a: f64 = f64::MAX } }":                        ":2: settings.a: the default `f64::MAX` must be written out",
		tuned + "a: f64 = 1.0 / 3.0 } }":                       "must be written out",
		tuned + "a: [u8; 2] = [0; 2] } }":                      "must be written out",
		tuned + "a: String = names::FIRST } }":                 "must be written out",
		tuned + "a: u8 = 256 } }":                              ":2: the default of settings.a",
		tuned + "a: usize = 1 } }":                             "use u32 or u64",
		tuned + "a: Duration = Duration::ZERO } }":             "Duration is not a boolean",
		tuned + "a: E = E::Abc } }":                            "differ only in case",
		tuned + `a: String = "\u{e9}".into() } }`:              "unusual escape",
		tuned + "/// @max 1\na: f64 = 2.0 } }":                 ":3: the default of settings.a",
	} {
		if _, err := readRust(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAMissingOrOldCompilerIsNamedWithTheFix(t *testing.T) {
	for script, want := range map[string]string{
		"":                                       "apt install rustc",
		"echo 'release: 1.62.1'":                 "rustc is 1.62: install 1.63 or later",
		"echo 'no default toolchain' >&2; false": "rustc -vV fails:\nno default toolchain",
	} {
		dir := writeFiles(t, t.TempDir(), map[string]string{"a/b.system.rs": ""})
		if script != "" {
			writeFiles(t, dir, map[string]string{".cargo/bin/rustc": "#!/bin/sh\n" + script})
		}
		for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
			t.Setenv(name, dir)
		}
		err := (&Launcher{Catalog: stockCatalog(t)}).Build(t.Context(), []string{"other.system.py", filepath.Join(dir, "a/b.system.rs")})
		if !errors.Is(err, ErrNoCompiler) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPrebuiltSystemNeedsNoCompiler(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{"a-b": "#!/bin/sh\n"})
	t.Setenv("PATH", "")
	l := &Launcher{Prebuilt: dir}
	if program, err := l.rustProgram(t.Context(), "a/b.system.rs"); err != nil || program != filepath.Join(dir, "a-b") {
		t.Errorf("got %s, %v", program, err)
	}
	if _, err := l.rustProgram(t.Context(), "a/c.system.rs"); err == nil || !strings.Contains(err.Error(), "put it at "+filepath.Join(dir, "a-c")) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAManifestThatNamesTheFileBringsInCargo(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{
		"Cargo.toml":     "[[bin]]\r\npath = './src/a/b.system.rs'\r\n# path = \"src/a/c.system.rs\"\r\n",
		"src/Cargo.toml": "[package]\nname = \"unrelated\"\n",
	})
	for file, want := range map[string]string{"b": filepath.Join(dir, "Cargo.toml"), "c": ""} {
		if got := findManifest(filepath.Join(dir, "src/a", file+".system.rs")); got != want {
			t.Errorf("the manifest of %s is %q, want %q", file, got, want)
		}
	}
}

func TestASourceThatChangedDuringItsBuildIsBuiltAgain(t *testing.T) {
	for began, wantFound := range map[time.Duration]bool{-time.Hour: false, 0: true} {
		cache := buildCache(writeFiles(t, t.TempDir(), map[string]string{"programs/new": ""}))
		dir := t.TempDir()
		changeKeepingItsDate(t, dir, "a.rs", "")
		m := made{program: cache.path("programs/new"), sources: []string{filepath.Join(dir, "a.rs")}, began: time.Now().Add(began)}
		_, err := cache.keep("key", m, filepath.Clean)
		if _, found := cache.find("key", filepath.Clean); err != nil || found != wantFound {
			t.Errorf("after a build that began %v from the change, found is %v: %v", began, found, err)
		}
	}
}

func TestASourceThatAsksForItsFolderIsNotTheSameInAnother(t *testing.T) {
	for text, wantSame := range map[string]bool{`env!("CARGO_PKG_NAME")`: true, `env!("CARGO_MANIFEST_DIR")`: false} {
		inNewFolder := func() string {
			b := build{dir: writeFiles(t, t.TempDir(), map[string]string{"a.rs": text})}
			sum, err := digestFiles(b.absolute, []string{"a.rs"})
			if err != nil {
				t.Fatal(err)
			}
			return sum
		}
		if first, second := inNewFolder(), inNewFolder(); (first == second) != wantSame {
			t.Errorf("%s has the digests %s and %s", text, first, second)
		}
	}
}

func TestTheCacheKeepsWhatWasUsedLast(t *testing.T) {
	cache := buildCache(t.TempDir())
	for i := range 4 {
		writeFiles(t, string(cache), map[string]string{strconv.Itoa(i): ""})
		if err := os.Chtimes(cache.path(strconv.Itoa(i)), time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	touch(cache.path("0"))
	cache.prune(".", 2)
	if left, _ := filepath.Glob(cache.path("*")); !reflect.DeepEqual(left, []string{cache.path("0"), cache.path("3")}) {
		t.Errorf("%v are left", left)
	}
}

func TestTheStateFolderStandsInForACacheThatCannotBeMade(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", os.DevNull)
	scratch := t.TempDir()
	if cache, err := openBuildCache(scratch); err != nil || !strings.HasPrefix(string(cache), scratch) {
		t.Errorf("got %s, %v", cache, err)
	}
	if _, err := openBuildCache(os.DevNull); err == nil || !strings.Contains(err.Error(), "set XDG_CACHE_HOME") {
		t.Errorf("got %v", err)
	}
}
