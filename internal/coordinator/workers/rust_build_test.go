//go:build integration

package workers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/power"
)

const printer = "src/a/print.system.rs"

// printerUsing is a program that prints a value. Its comment keeps it from being in the cache already.
func printerUsing(head, value string) string {
	return fmt.Sprintf("// %s\n%s\nfn main() { print!(\"{} {}\", components::body::Pose::NAME, %s) }\n", rand.Text(), head, value)
}

// wantPrinted builds a project's printer as a new robot would, and runs it.
func wantPrinted(t *testing.T, dir, want string, wantBuild bool) {
	t.Helper()
	var log mqtttest.Output
	l := &Launcher{Catalog: stockCatalog(t), Dir: dir, Log: slog.New(slog.NewTextHandler(&log, nil))}
	program, err := l.rustProgram(t.Context(), filepath.Join(dir, printer))
	if err != nil {
		t.Fatal(err)
	}
	printed, err := exec.Command(program).Output()
	if built := strings.Contains(log.String(), "msg=building"); err != nil || string(printed) != "body/pose "+want || built != wantBuild {
		t.Fatalf("it printed %q (%v), want %s; it was built: %v", printed, err, want, built)
	}
}

func TestASystemIsBuiltOnlyWhenItsSourcesHaveChanged(t *testing.T) {
	const shared = "src/my shared/value.rs"
	files := map[string]string{
		printer: printerUsing(`#[path = "../my shared/value.rs"] mod value;`, "value::N"), shared: "pub const N: u8 = 1;",
		"src/a/unrelated.rs": "not Rust", "Cargo.toml": "not TOML",
	}
	dir := writeFiles(t, t.TempDir(), files)
	wantPrinted(t, dir, "1", true)
	changeKeepingItsDate(t, dir, shared, "pub const N: u8 = 2;")
	wantPrinted(t, dir, "2", true)

	writeFiles(t, dir, map[string]string{shared: "\npub const N: u8 = true;"})
	_, err := (&Launcher{Catalog: stockCatalog(t), Dir: dir}).rustProgram(t.Context(), filepath.Join(dir, printer))
	if !errors.Is(err, errDoesNotBuild) || !regexp.MustCompile(`mismatched types\n *--> src/a/../my shared/value.rs:2:`).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}

	t.Setenv("PATH", "")
	wantPrinted(t, writeFiles(t, t.TempDir(), files), "1", false)
}

func TestCargoBuildsASystemWithTheProjectsOwnDependencies(t *testing.T) {
	const manifest = `[package]
name = "rover"
version = "0.1.0"
edition = "2021"

[dependencies]
cognet = { path = "generated/rust/cognet" }
components = { path = "generated/rust/components" }
filter = { path = "filter" }

[[bin]]
name = "a-print"
path = "src/a/print.system.rs"
`
	files := map[string]string{
		"Cargo.toml": manifest, printer: printerUsing("", `option_env!("N").map_or(filter::N.to_string(), String::from)`),
		"filter/Cargo.toml": "[package]\nname = \"filter\"\nversion = \"0.1.0\"\n", "filter/src/lib.rs": "pub const N: u8 = 1;",
	}
	link := func(project string) string {
		path := filepath.Join(filepath.Dir(project), "current")
		if err := errors.Join(os.RemoveAll(path), os.Symlink(project, path)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	dir := link(writeFiles(t, t.TempDir(), files))
	wantPrinted(t, dir, "1", true)
	wantPrinted(t, dir, "1", false)

	dir = link(writeFiles(t, t.TempDir(), files))
	changeKeepingItsDate(t, dir, "filter/src/lib.rs", "pub const N: u8 = 2;")
	wantPrinted(t, dir, "2", true)

	writeFiles(t, dir, map[string]string{"n": "3", "build.rs": `fn main() { println!("cargo:rustc-env=N={}", std::fs::read_to_string("n").unwrap()) }`})
	wantPrinted(t, dir, "3", true)
	writeFiles(t, dir, map[string]string{"n": "4", "generated/rust/cognet/src/fuzz.rs": "// It cannot be brought up to date, as under the service."})
	wantPrinted(t, dir, "4", true)
	if _, err := os.Stat(filepath.Join(dir, "target")); err == nil {
		t.Error("Cargo wrote its output in the project")
	}
	for text, want := range map[string]string{
		strings.Replace(manifest, "filter =", "# filter =", 1): "--> src/a/print.system.rs:3:",
		strings.Replace(manifest, "cognet =", "# cognet =", 1): "add cognet = { path",
	} {
		writeFiles(t, dir, map[string]string{"Cargo.toml": text})
		_, err := (&Launcher{Catalog: stockCatalog(t), Dir: dir}).rustProgram(t.Context(), filepath.Join(dir, printer))
		if !errors.Is(err, errDoesNotBuild) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABuildYieldsAndEndsWithItsChildrenWhenInterrupted(t *testing.T) {
	r := &rig{T: t}
	dir := writeFiles(t, t.TempDir(), map[string]string{
		printer: "",
		"rustc": `#!/bin/sh
sleep 1000 &
until [ "$(nice)" -ge 5 ]; do :; done
echo "family $$ $!" >started
wait`,
	})
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", dir)
	ctx, cancel := context.WithCancel(t.Context())
	ended, l := make(chan error), &Launcher{Catalog: stockCatalog(t), Dir: dir}
	go func() { ended <- l.Build(ctx, []string{filepath.Join(dir, printer)}) }()
	var pids []string
	r.until("the compiler runs at a lower priority", func() bool {
		started, _ := os.ReadFile(filepath.Join(dir, "started"))
		pids = familyLine.FindStringSubmatch(string(started))
		return pids != nil
	})
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.untilDead(pids[1:])
}

func TestRustCarriesNumbersExactlyAndStartsAfreshAfterAPanic(t *testing.T) {
	p := newProbe(t, "testdata/probe/rust.system.rs", patience)
	p.launch()
	const exact = `{"flag":false,"text":"\u0000😀","side":"left","count":"-9223372036854775807","from":127,"raw":"","depths":[],` +
		`"stamps":["9223372036854775807"],"corner":["-Infinity",-0.0],"points":[{"x":-0.0,"weights":[1e-45,3.4028235e+38,-0.0,"Infinity"]},` +
		`{"x":5e-324,"weights":[0.1]},{"x":0.30000000000000004,"weights":[]}],"words":[]}`
	if p.wantError(p.run("echo", exact), ""); p.output("Data") != exact {
		t.Errorf("it came back as %s", p.output("Data"))
	}
	p.wantNote("bits", `{"points":[{"x":"NaN"},{"x":"-Infinity"},{"x":-0.0}]}`, "NaN -inf -0.0")
	p.set("battery", engine.Resources, power.Battery{})
	p.wantNote("pairs", "{}", "0")

	p.wantNote("keep", everyKind(1, 1), "1")
	p.wantError(p.run("panic", "{}"), rustPanic)
	p.until("it is started again", func() bool { return strings.Count(p.log.String(), `msg="worker attached"`) == 2 })
	p.wantNote("keep", everyKind(1, 2), "2")
}
