package workers

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	tomlComment = regexp.MustCompile(`(?m)^\s*#.*$`)
	sdkPath     = regexp.MustCompile(`["']([^"'\n]*generated/rust)/cognet/?["']`)
)

// findManifest returns the nearest Cargo.toml above a file that names it, or "".
// Any other belongs to something else, and must not make Cargo necessary.
func findManifest(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		manifest := filepath.Join(dir, "Cargo.toml")
		below := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimPrefix(file, dir+"/"), ""))
		if regexp.MustCompile(`["'](\./)?` + below + `["']`).Match(readManifest(manifest)) {
			return manifest
		}
	}
	return ""
}

func readManifest(path string) []byte {
	text, _ := os.ReadFile(path) // one that cannot be read names nothing
	return tomlComment.ReplaceAll(text, nil)
}

// cargoProject is the part of cargo metadata that a build needs.
type cargoProject struct {
	Root     string `json:"workspace_root"`
	Packages []struct {
		Name     string
		Source   string // empty for one in a folder of this machine
		Manifest string `json:"manifest_path"`
		Targets  []struct {
			Name string
			Kind []string
			Path string `json:"src_path"`
		}
	}
}

// cargoKey stands for the manifest, and the files beside it that Cargo reads without being told to.
func (b *build) cargoKey() string {
	if b.manifest == "" {
		return ""
	}
	parts := []string{b.manifest}
	for _, name := range []string{"build.rs", ".cargo/config.toml"} {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(b.absolute(b.manifest)), name)) // most projects have neither
		parts = append(parts, string(text))
	}
	return digest(parts...)
}

// withCargo builds a file that the project's own Cargo.toml lists as a program.
func (b *build) withCargo(ctx context.Context, _ string) (made, error) {
	crates, err := b.provideCrates()
	if err != nil {
		return made{}, err
	}
	var project cargoProject
	metadata, err := b.cargo(ctx, "metadata", "--format-version=1")
	if err == nil {
		err = json.Unmarshal([]byte(metadata), &project)
	}
	if err != nil {
		return made{}, err
	}
	m := made{began: time.Now()}
	name := project.programOf(b.absolute(b.file))
	if name == "" {
		return m, fmt.Errorf("it %w: %s must list it as the path of a [[bin]]", errDoesNotBuild, b.manifest)
	}
	if err := b.forgetLocalCrates(ctx, project, crates); err != nil {
		return m, err
	}
	messages, err := b.cargo(ctx, "build", "--release", "--bin="+name, "--message-format=json-render-diagnostics")
	if err != nil {
		return m, err
	}
	for line := range strings.Lines(messages) {
		var artifact struct{ Executable string }
		if json.Unmarshal([]byte(line), &artifact) == nil && artifact.Executable != "" {
			m.program = artifact.Executable
		}
	}
	if script := project.scriptWithUnknownInputs(); script != "" {
		b.log.Warn("this is built at every start, since a build script does not say what it reads: have it print cargo:rerun-if-changed=FILE",
			"script", b.relative(script))
		m.hasOtherSources = true
	}
	m.sources, err = b.readSources(m.program + ".d")
	for _, manifest := range project.manifests() {
		m.sources = append(m.sources, b.relative(manifest))
	}
	return m, err
}

func (b *build) cargo(ctx context.Context, command string, arguments ...string) (string, error) {
	return b.run(ctx, "cargo", append([]string{command, "--quiet", "--color=never", "--manifest-path=" + b.manifest}, arguments...)...)
}

// provideCrates brings the folder up to date in which the manifest looks for the SDK, and returns
// a digest of what it holds. A service cannot write there, and must still start after an upgrade of cognet.
func (b *build) provideCrates() (string, error) {
	manifest := b.absolute(b.manifest)
	m := sdkPath.FindSubmatch(readManifest(manifest))
	if m == nil {
		return "", fmt.Errorf(`it %w: add cognet = { path = "generated/rust/cognet" } and components = { path = "generated/rust/components" } to the [dependencies] of %s`,
			errDoesNotBuild, b.manifest)
	}
	folder := string(m[1])
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(manifest), folder)
	}
	_, err := b.crates.Write(folder)
	if err == nil {
		return digestCrates(b.crates), nil
	}
	err = fmt.Errorf("%s is out of date, and cannot be written here: run this version's cognet prepare before you copy the project (%w)", b.relative(folder), err)
	if _, missing := os.Stat(filepath.Join(folder, "components")); missing != nil {
		return "", err
	}
	b.log.Warn(err.Error())
	return rand.Text(), nil // its contents are unknown, and so like no others
}

// forgetLocalCrates has Cargo compile the project's own crates again. It judges them by their
// files' dates, and would miss a change in a project that was copied with its dates or rolled back.
// The generated crates are spared while their contents are the same.
func (b *build) forgetLocalCrates(ctx context.Context, project cargoProject, crates string) error {
	stamp := b.cache.path("cargo-crates")
	last, _ := os.ReadFile(stamp) // without it they count as changed
	arguments := []string{"--release"}
	for _, p := range project.Packages {
		isSpared := string(last) == crates && (p.Name == "cognet" || p.Name == "components")
		if p.Source == "" && !isSpared {
			arguments = append(arguments, "--package="+p.Name)
		}
	}
	if _, err := b.cargo(ctx, "clean", arguments...); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(crates), 0o600)
}

// programOf returns the name of the [[bin]] whose source is a file, or "".
func (c cargoProject) programOf(file string) string {
	wanted, err := os.Stat(file)
	for _, p := range c.Packages {
		for _, target := range p.Targets {
			found, missing := os.Stat(target.Path)
			if errors.Join(err, missing) == nil && os.SameFile(wanted, found) && slices.Contains(target.Kind, "bin") {
				return target.Name
			}
		}
	}
	return ""
}

// scriptWithUnknownInputs returns one of the project's own build scripts that may read any file, or "".
func (c cargoProject) scriptWithUnknownInputs() string {
	for _, p := range c.Packages {
		for _, target := range p.Targets {
			if p.Source != "" || !slices.Contains(target.Kind, "custom-build") {
				continue
			}
			if text, err := os.ReadFile(target.Path); err != nil || !strings.Contains(string(text), "rerun-if-changed") {
				return target.Path
			}
		}
	}
	return ""
}

// manifests lists the files that a program depends on beside its sources.
func (c cargoProject) manifests() []string {
	paths := []string{filepath.Join(c.Root, "Cargo.toml"), filepath.Join(c.Root, "Cargo.lock")}
	for _, p := range c.Packages {
		if p.Source == "" {
			paths = append(paths, p.Manifest)
		}
	}
	return paths
}
