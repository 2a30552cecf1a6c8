package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/version"
)

const (
	module    = "github.com/cognet-robot/cognet"
	goVersion = "1.26.0" // where no go.mod of cognet's can be read
)

// Source is where a project's Go module gets cognet from.
type Source struct {
	Dir      string   // cognet's source on this machine; empty for the published module
	Version  string   // empty for the latest
	Go       string   // the oldest Go that builds it
	Requires []string // the "module version" of all that it needs, so that a project builds as written
	sums     []byte
}

// FindSource prefers the very source that this program was built from: the copy
// that its package installed, or else the checkout or module cache where it was
// compiled. Failing both, it is the published module.
func FindSource() Source {
	var candidates []string
	if program, err := os.Executable(); err == nil {
		candidates = append(candidates, filepath.Join(program, "../../share/cognet/source"))
	}
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		candidates = append(candidates, filepath.Join(file, "../../../.."))
	}
	for _, dir := range candidates {
		if source, err := ReadSource(dir); err == nil {
			return source
		}
	}
	return published(version.String())
}

func published(release string) Source {
	if !strings.HasPrefix(release, "v") || strings.Contains(release, "+") { // never tagged
		release = ""
	}
	return Source{Version: release, Go: goVersion}
}

// ReadSource describes the copy of cognet's source in dir.
func ReadSource(dir string) (Source, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Source{}, err
	}
	source := Source{Dir: dir, Version: "v0.0.0", Go: goVersion}
	mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err == nil {
		source.sums, err = os.ReadFile(filepath.Join(dir, "go.sum"))
	}
	isCognet := false
	for line := range strings.Lines(string(mod)) {
		line, _, _ = strings.Cut(line, "//")
		switch words := strings.Fields(strings.TrimPrefix(line, "require ")); {
		case slices.Equal(words, []string{"module", module}):
			isCognet = true
		case len(words) == 2 && words[0] == "go":
			source.Go = words[1]
		case len(words) == 2 && strings.Contains(words[0], ".") && strings.HasPrefix(words[1], "v"):
			source.Requires = append(source.Requires, words[0]+" "+words[1])
		}
	}
	if err != nil || !isCognet {
		return Source{}, fmt.Errorf("%s does not hold cognet's source: name the top folder of a checkout, which has its go.mod and go.sum", dir)
	}
	return source, nil
}
