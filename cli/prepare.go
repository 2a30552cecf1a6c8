package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func prepareCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "prepare [DIR]",
		Short: "Generate a project's components in Go, Python, TypeScript, Rust and JSON Schema",
		Long: `Prepare reads, and never runs, the *.components.{go,py,ts,rs} files under
DIR/types. It writes those components, the stock ones and the SDKs to DIR/generated.`,
		Args: cobra.MaximumNArgs(1),
	}
	check := command.Flags().Bool("check", false, "write nothing, and fail if DIR/generated is out of date")
	command.RunE = func(_ *cobra.Command, args []string) error {
		return a.prepare(append(args, ".")[0], *check)
	}
	return command
}

func (a *app) prepare(dir string, check bool) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s: name the project's, which holds types/", dir)
	}
	catalog, err := codegen.Load(filepath.Join(dir, "types"))
	if err != nil {
		return sourceFailure(err)
	}
	files, err := catalog.Generate()
	if err != nil {
		return err
	}
	data := struct {
		Output     string   `json:"output"`
		Components []string `json:"components"`
		Changed    []string `json:"changed"`
	}{filepath.Join(dir, "generated"), []string{}, []string{}}
	for _, c := range catalog.Declared() {
		data.Components = append(data.Components, c.Name)
	}
	update := files.Write
	if check {
		update = files.Stale
	}
	changed, err := update(data.Output)
	if err != nil {
		return err
	}
	data.Changed = append(data.Changed, changed...)
	if check && len(changed) > 0 {
		return &failure{code: "stale", data: data, err: fmt.Errorf("%s is out of date: run cognet prepare. These files differ:\n  %s", data.Output, strings.Join(changed, "\n  "))}
	}
	return a.print(data, func(w io.Writer) {
		for _, name := range data.Components {
			fmt.Fprintln(w, name)
		}
		fmt.Fprintf(w, "%s is up to date: %d of %d files changed\n", data.Output, len(changed), len(files))
	})
}

// sourceFailure reports problems in source files as those in a config are.
func sourceFailure(err error) error {
	problems, is := errors.AsType[source.Problems](err)
	if !is {
		return err
	}
	var placed yamlfile.Problems
	for _, p := range problems {
		placed.Add(yamlfile.Problem{File: p.File, Line: p.Line, Message: p.Message})
	}
	return &failure{code: "invalid_source", err: placed}
}
