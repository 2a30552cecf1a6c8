package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
)

const (
	oldestRust = 63              // 1.63, as in Debian 12
	rustPanic  = "it panicked: " // starts the SDK's error for a run after which it exits
)

var (
	// ErrNoCompiler marks a build that says nothing about the system's own code.
	ErrNoCompiler   = errors.New("there is no Rust compiler to build it")
	errDoesNotBuild = errors.New("does not build")
)

func isRust(file string) bool { return filepath.Ext(file) == ".rs" }

// Build makes sure that each Rust file among these has a program, so that no
// compiler need run beside the tick.
func (l *Launcher) Build(ctx context.Context, files []string) error {
	for _, file := range files {
		if !isRust(file) {
			continue
		}
		if _, err := l.rustProgram(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

// rustProgram returns the path of a file's program. A worker that is started again
// keeps the one that it had, since the robot keeps the declarations that it read.
func (l *Launcher) rustProgram(ctx context.Context, file string) (string, error) {
	known, _ := l.programs.Load(file)
	if program, _ := known.(string); touch(program) {
		return program, nil
	}
	name, err := codegen.SystemName(file)
	if err != nil {
		return "", err
	}
	if l.Prebuilt != "" {
		return prebuiltProgram(l.Prebuilt, name)
	}
	b, err := l.newBuild(file, name)
	if err != nil {
		return "", err
	}
	program, err := b.program(ctx)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	l.programs.Store(file, program)
	return program, nil
}

func prebuiltProgram(folder, system string) (string, error) {
	path, err := filepath.Abs(filepath.Join(folder, strings.ReplaceAll(system, "/", "-")))
	if err == nil {
		_, err = findProgram(path)
	}
	if err != nil {
		return "", fmt.Errorf("workers.prebuilt has no program for %s: build it for this machine, and put it at %s (%w)", system, path, errors.Unwrap(err))
	}
	return path, nil
}

// build makes the program of one Rust file.
type build struct {
	dir      string        // where the compiler runs
	file     string        // from there, as its messages and the program's panics then name it
	manifest string        // from there too; empty unless Cargo builds it
	crates   codegen.Files // the SDK and the components, as under generated/rust
	cache    buildCache
	log      *slog.Logger
}

func (l *Launcher) newBuild(file, name string) (*build, error) {
	generated, err := l.Catalog.Generate()
	if err != nil {
		return nil, err
	}
	b := &build{crates: codegen.Files{}, log: cmp.Or(l.Log, slog.New(slog.DiscardHandler)).With("system", name)}
	for path, content := range generated {
		if path, is := strings.CutPrefix(path, "rust/"); is {
			b.crates[path] = content
		}
	}
	if b.dir, err = filepath.Abs(l.Dir); err != nil {
		return nil, err
	}
	if file, err = filepath.Abs(file); err != nil {
		return nil, err
	}
	b.dir = followLinks(b.dir)
	place := func(path string) string {
		return b.relative(filepath.Join(followLinks(filepath.Dir(path)), filepath.Base(path)))
	}
	b.file = place(file)
	if manifest := findManifest(file); manifest != "" {
		b.manifest = place(manifest)
	}
	b.cache, err = openBuildCache(l.Scratch)
	return b, err
}

// followLinks names a folder as the compiler will. Otherwise the sources of a project
// behind a link would still be looked for where it pointed when they were built.
func followLinks(folder string) string {
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	return folder
}

func (b *build) relative(path string) string {
	if from, err := filepath.Rel(b.dir, path); err == nil {
		return from
	}
	return path
}

func (b *build) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.dir, path)
}

// program builds only if the cache has nothing that was made from these same sources.
func (b *build) program(ctx context.Context) (string, error) {
	own, err := digestFiles(b.absolute, []string{b.file})
	if err != nil {
		return "", err
	}
	key := digest(runtime.GOARCH, digestCrates(b.crates), b.cargoKey(), own)
	if program, found := b.cache.find(key, b.absolute); found {
		return program, nil
	}
	unlock, err := b.cache.lock(ctx, b.log)
	if err != nil {
		return "", err
	}
	defer unlock()
	if program, found := b.cache.find(key, b.absolute); found { // by whoever had the lock
		return program, nil
	}
	compile := b.withRustc
	if b.manifest != "" {
		compile = b.withCargo
	}
	version, err := b.rustVersion(ctx)
	if err != nil {
		return "", err
	}
	b.log.Info("building", "file", b.file)
	began := time.Now()
	made, err := compile(ctx, version)
	if err != nil {
		return "", err
	}
	b.log.Info("built", "took", time.Since(began).Round(100*time.Millisecond))
	return b.cache.keep(key, made, b.absolute)
}

var rustRelease = regexp.MustCompile(`(?m)^release: 1\.(\d+)`)

// rustVersion returns all that the compiler says of itself.
func (b *build) rustVersion(ctx context.Context) (string, error) {
	version, err := b.run(ctx, "rustc", "-vV")
	if errors.Is(err, errDoesNotBuild) { // as rustup's stand-in does without a toolchain
		_, said, _ := strings.Cut(err.Error(), "\n")
		return "", fmt.Errorf("%w, since rustc -vV fails:\n%s", ErrNoCompiler, said)
	}
	if m := rustRelease.FindStringSubmatch(version); m != nil {
		if minor, _ := strconv.Atoi(m[1]); minor < oldestRust {
			return "", fmt.Errorf("%w, since rustc is 1.%d: install 1.%d or later with rustup", ErrNoCompiler, minor, oldestRust)
		}
	}
	return version, err
}

// rustcFlags optimise as Cargo's release profile does.
var rustcFlags = []string{"--edition=2021", "-Copt-level=3", "-Cstrip=debuginfo", "--color=never"}

// withRustc builds a file that needs no crate but ours.
func (b *build) withRustc(ctx context.Context, version string) (made, error) {
	sdk := maps.Clone(b.crates)
	maps.DeleteFunc(sdk, func(path string, _ []byte) bool { return !strings.HasPrefix(path, "cognet/") })
	sdkFolder, err := b.library(ctx, "cognet", "cognet/src/lib.rs", sdk, version)
	if err != nil {
		return made{}, err
	}
	externs := []string{"--extern=cognet=" + filepath.Join(sdkFolder, "libcognet.rlib"), "-Ldependency=" + sdkFolder}
	componentsFolder, err := b.library(ctx, "components", "components/lib.rs", b.crates, version, externs...)
	if err != nil {
		return made{}, err
	}
	folder, err := b.cache.emptyFolder("output")
	if err != nil {
		return made{}, err
	}
	m := made{program: filepath.Join(folder, "system"), began: time.Now()}
	err = b.rustc(ctx, append(externs, "--extern=components="+filepath.Join(componentsFolder, "libcomponents.rlib"),
		"--crate-name=system", "--emit=link,dep-info", "--out-dir="+folder, "--", b.file))
	if err == nil {
		m.sources, err = b.readSources(m.program + ".d")
	}
	return m, err
}

// library compiles one of our crates, once for each compiler, and returns the folder that has it.
func (b *build) library(ctx context.Context, name, root string, files codegen.Files, version string, externs ...string) (string, error) {
	folder := b.cache.path(librariesFolder, digest(version, digestCrates(files)))
	library := filepath.Join(folder, "lib"+name+".rlib")
	if touch(library) && touch(folder) {
		return folder, nil
	}
	output, err := b.cache.emptyFolder("output")
	if err == nil {
		_, err = files.Write(folder)
	}
	if err == nil {
		err = b.rustc(ctx, append(externs, "--crate-name="+name, "--crate-type=rlib", "--cap-lints=allow", "--out-dir="+output, filepath.Join(folder, root)))
	}
	if err == nil {
		err = moveWhole(filepath.Join(output, filepath.Base(library)), library)
	}
	return folder, err
}

func (b *build) rustc(ctx context.Context, arguments []string) error {
	_, err := b.run(ctx, "rustc", slices.Concat(rustcFlags, arguments)...)
	return err
}

// readSources returns the files that a program was made from. The compiler lists them as
// "program: a.rs b\ c.rs", for make.
func (b *build) readSources(list string) (sources []string, err error) {
	text, err := os.ReadFile(list)
	rule, _, _ := strings.Cut(string(text), "\n")
	_, rule, _ = strings.Cut(rule, ": ")
	for path := range strings.FieldsSeq(strings.ReplaceAll(rule, `\ `, "\x00")) {
		sources = append(sources, b.relative(strings.ReplaceAll(path, "\x00", " ")))
	}
	return sources, err
}
