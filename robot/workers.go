package robot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Languages holds the keys of a config that bring in other languages.
type Languages struct {
	Types   string  `yaml:"types" path:"true" doc:"The folder of *.components.* files; by default types, beside this file."`
	Workers Workers `yaml:"workers" doc:"Systems written in Python or TypeScript."`
}

// Workers is the "workers" section of a config.
type Workers struct {
	Start     []string      `yaml:"start" path:"true" doc:"The *.system.py and *.system.ts files that the robot starts, and restarts when they end."`
	Remote    []string      `yaml:"remote" path:"true" doc:"System files that are in the robot's graph, but attach from another machine."`
	Python    string        `yaml:"python" doc:"The Python to use; by default a .venv above the file, or else a python3 that has numpy and websockets."`
	Node      string        `yaml:"node" doc:"The Node to use; by default the one on the PATH."`
	HangLimit time.Duration `yaml:"hang_limit" doc:"How long past its timeout a worker may stay silent before it is killed and restarted; 10s by default."`
}

// lockstepAttach is how long a virtual clock waits for workers to start.
const lockstepAttach = 30 * time.Second

// workersPart brings in the project's types and its system files. It reads
// them but runs none before start, so a check needs no Python and no Node.
type workersPart struct {
	basePart
	hub      *workers.Hub
	catalog  *codegen.Catalog
	declared []engine.Component
}

// workers returns the hub of the robot's remote systems.
func (r *Robot) workers() *workers.Hub { return partOf[*workersPart](r).hub }

func (p *workersPart) declare(a *assembly) {
	c := a.config.Workers
	if c.HangLimit < 0 {
		a.report("workers.hang_limit", "it cannot be negative: give a time such as 10s")
	}
	p.hub = workers.NewHub(workers.Options{Log: a.log, HangLimit: c.HangLimit})
	if p.loadTypes(a); p.catalog == nil {
		return
	}
	for i, file := range c.Start {
		p.addSystem(a, fmt.Sprintf("workers.start[%d]", i), file)
	}
	for i, file := range c.Remote {
		p.addSystem(a, fmt.Sprintf("workers.remote[%d]", i), file)
	}
}

// loadTypes leaves a project that is all Go alone, since its compiler has read
// its types already.
func (p *workersPart) loadTypes(a *assembly) {
	c := a.config
	dir := cmp.Or(c.Types, filepath.Join(filepath.Dir(c.file), "types"))
	if c.Types != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			a.report("types", fmt.Sprintf("there is no folder %s: name the one that holds the *.components.* files", dir))
			return
		}
	} else if len(c.Workers.Start)+len(c.Workers.Remote) == 0 && !codegen.BeyondGo(dir) {
		return
	}
	var err error
	if p.catalog, err = codegen.Load(dir); err != nil {
		a.reportSource("types", err)
		return
	}
	for _, declared := range p.catalog.Declared() {
		component, err := engine.ComponentFromSchema(declared.Name, declared.Schema)
		if err != nil {
			a.reportSource("types", err)
			continue
		}
		component.Exported = declared.Exported
		p.declared = append(p.declared, component)
	}
	a.engine.Components = append(a.engine.Components, p.declared...)
}

func (p *workersPart) addSystem(a *assembly, key, file string) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		a.report(key, fmt.Sprintf("there is no file %s: give its path from this config's folder", file))
		return
	}
	definition, err := workers.ReadFile(file, p.catalog)
	if err != nil {
		a.reportSource(key, err)
		return
	}
	if _, taken := p.hub.Definition(definition.Name); taken {
		a.report(key, fmt.Sprintf("another file is the system %s too: list it once, or rename one", definition.Name))
		return
	}
	system, err := p.hub.System(definition)
	if err != nil {
		a.reportSource(key, err)
		return
	}
	a.add(system)
	p.hub.Add(definition)
}

// reportSource places problems in the source files that have them.
func (a *assembly) reportSource(key string, err error) {
	problems, placed := errors.AsType[source.Problems](err)
	if !placed {
		a.report(key, err.Error())
	}
	for _, p := range problems {
		a.problems.Add(yamlfile.Problem{File: p.File, Line: p.Line, Message: p.Message})
	}
}

// bind catches a program that was built before one of its types changed.
func (p *workersPart) bind(r *Robot) {
	samePath := func(a, b schema.Field) bool { return a.Path == b.Path }
	for _, declared := range p.declared {
		table, err := r.world.Table(declared.Name)
		if err == nil && !slices.EqualFunc(schema.Of(table.Component().Type).Fields(), schema.Of(declared.Type).Fields(), samePath) {
			r.report("types", fmt.Sprintf("this program was built with other fields for %s than its file has now: run cognet prepare, and build it again", declared.Name))
		}
	}
}

func (p *workersPart) start(r *Robot) error {
	c, project := r.config.Workers, filepath.Dir(r.config.file)
	program := func(name string) string {
		if strings.Contains(name, "/") && !filepath.IsAbs(name) {
			return project + "/" + name // Join would turn ./python into a name to look up
		}
		return name
	}
	err := p.hub.Launch(&workers.Launcher{
		Catalog: p.catalog, Scratch: filepath.Join(r.savedDir(), "sdk"), Dir: project,
		Python: program(c.Python), Node: program(c.Node), Log: r.log,
	}, c.Start)
	if err == nil && r.lockstep { // or a scenario would be over before they had started
		ctx, cancel := context.WithTimeout(context.Background(), lockstepAttach)
		defer cancel()
		err = p.hub.AwaitLaunched(ctx)
	}
	if err != nil {
		p.hub.Close()
	}
	return err
}

func (p *workersPart) stop(bool) { p.hub.Close() }
