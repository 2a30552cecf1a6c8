// Package languages brings a project's Python, TypeScript and Rust into a robot: the
// components that its files declare, and its systems, which run as workers. Load
// runs no file, so a check needs no Python and no Node.
package languages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Config is the "types" and "workers" keys of a config.
type Config struct {
	Dir           string // where the workers are started
	Types         string
	DefaultTypes  string // the folder to read, if it exists, without Types
	Start, Remote []string
	Python, Node  string
	Prebuilt      string
	HangLimit     time.Duration
	Log           *slog.Logger

	// Report is told of a problem with a key of the config, and ReportSource of
	// one at a line of a source file.
	Report       func(key, problem string)
	ReportSource func(yamlfile.Problem)
}

// Project is what a config's files in other languages add to a robot.
type Project struct {
	Components []engine.Component
	Systems    []engine.System
	Hub        *workers.Hub // the caller closes it after a Launch that worked

	config   Config
	catalog  *codegen.Catalog
	launcher *workers.Launcher
}

// Load reads the files. It goes on past problems, so that all of them are reported.
func Load(c Config) *Project {
	if c.HangLimit < 0 {
		c.Report("workers.hang_limit", "it cannot be negative: give a time such as 10s")
	}
	p := &Project{config: c, Hub: workers.NewHub(workers.Options{Log: c.Log, HangLimit: c.HangLimit})}
	p.launcher = &workers.Launcher{Dir: c.Dir, Python: c.Python, Node: c.Node, Prebuilt: c.Prebuilt, Log: c.Log}
	p.loadTypes()
	if p.catalog == nil {
		return p
	}
	p.launcher.Catalog = p.catalog
	for i, file := range c.Start {
		p.addSystem(fmt.Sprintf("workers.start[%d]", i), file)
	}
	for i, file := range c.Remote {
		p.addSystem(fmt.Sprintf("workers.remote[%d]", i), file)
	}
	return p
}

// loadTypes leaves a project that is all Go alone, since its compiler has read
// its types already.
func (p *Project) loadTypes() {
	c := p.config
	dir := cmp.Or(c.Types, c.DefaultTypes)
	if c.Types != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			p.config.Report("types", fmt.Sprintf("there is no folder %s: name the one that holds the *.components.* files", dir))
			return
		}
	} else if len(c.Start)+len(c.Remote) == 0 && !codegen.BeyondGo(dir) {
		return
	}
	var err error
	if p.catalog, err = codegen.Load(dir); err != nil {
		p.reportSource("types", err)
		return
	}
	for _, declared := range p.catalog.Declared() {
		component, err := engine.ComponentFromSchema(declared.Name, declared.Schema)
		if err != nil {
			p.reportSource("types", err)
			continue
		}
		component.Exported = declared.Exported
		p.Components = append(p.Components, component)
	}
}

func (p *Project) addSystem(key, file string) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		p.config.Report(key, fmt.Sprintf("there is no file %s: give its path from this config's folder", file))
		return
	}
	definition, err := workers.ReadFile(file, p.catalog)
	if err != nil {
		p.reportSource(key, err)
		return
	}
	if _, taken := p.Hub.Definition(definition.Name); taken {
		p.config.Report(key, fmt.Sprintf("another file is the system %s too: list it once, or rename one", definition.Name))
		return
	}
	system, err := p.Hub.System(definition)
	if err != nil {
		p.reportSource(key, err)
		return
	}
	p.Systems = append(p.Systems, system)
	p.Hub.Add(definition)
}

// reportSource places problems in the source files that have them.
func (p *Project) reportSource(key string, err error) {
	problems, placed := errors.AsType[source.Problems](err)
	if !placed {
		p.config.Report(key, err.Error())
	}
	for _, at := range problems {
		p.config.ReportSource(yamlfile.Problem{File: at.File, Line: at.Line, Message: at.Message})
	}
}

// CheckFields reports a program that was built before one of its types changed.
func (p *Project) CheckFields(w *engine.World) {
	samePath := func(a, b schema.Field) bool { return a.Path == b.Path }
	for _, declared := range p.Components {
		table, err := w.Table(declared.Name)
		if err == nil && !slices.EqualFunc(schema.Of(table.Component().Type).Fields(), schema.Of(declared.Type).Fields(), samePath) {
			p.config.Report("types", fmt.Sprintf("this program was built with other fields for %s than its file has now: run cognet prepare, and build it again", declared.Name))
		}
	}
}

// Build compiles those of the Rust systems listed under start that have changed.
func (p *Project) Build(ctx context.Context, scratch string) error {
	p.launcher.Scratch = scratch
	return p.launcher.Build(ctx, p.config.Start)
}

// Launch starts the workers listed under start, with their SDKs in the folder
// scratch. If wait is not zero, it waits up to that long for them to attach.
func (p *Project) Launch(scratch string, wait time.Duration) error {
	p.launcher.Scratch = scratch
	err := p.Hub.Launch(p.launcher, p.config.Start)
	if err == nil && wait != 0 {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		err = p.Hub.AwaitLaunched(ctx)
	}
	if err != nil {
		p.Hub.Close()
	}
	return err
}
