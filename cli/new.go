package cli

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/commands/starter"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

func newCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a project: a config, example systems in Go and Python, and tests",
		Long: `Start a project: a config, example systems in Go and Python, and tests.

The robot is named after the folder, and no file is ever overwritten. The module
builds against the source of this very cognet if that is on this machine, as it
is after installing a package, and otherwise against the published version.`,
		Args: cobra.ExactArgs(1),
	}
	kinds := strings.Join(starter.Kinds, ", ")
	kind := command.Flags().String("kind", starter.Kinds[0], "the robot or kit: "+kinds)
	sourceDir := command.Flags().String("source", "", "build against this checkout of cognet")
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir := args[0]
		if dir == "" {
			return usageError("name a folder, or . for this one")
		}
		i := slices.IndexFunc(starter.Kinds, func(k string) bool { return catalog.Fold(k) == catalog.Fold(*kind) })
		if i < 0 {
			return usageError("there is no template for --kind %s: use one of %s%s", *kind, kinds, suggest.Hint(*kind, starter.Kinds))
		}
		source := starter.FindSource()
		if *sourceDir != "" {
			var err error
			if source, err = starter.ReadSource(*sourceDir); err != nil {
				return err
			}
		}
		p := starter.New(dir, starter.Kinds[i], source)
		files, err := p.Write(dir)
		if err != nil {
			return err
		}
		data := struct {
			Dir    string   `json:"dir"`
			Name   string   `json:"name"`
			Source string   `json:"source"` // empty for the published module
			Files  []string `json:"files"`
		}{dir, p.Name, source.Dir, files}
		return a.print(data, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote the %s %s. Try it:\n\n  cd %s\n  cognet run robot.yaml --sim\n\nAnd with its own system:\n\n", p.Kind, p.Name, shellWord(dir))
			if source.Dir == "" {
				fmt.Fprintln(w, "  go mod tidy")
			}
			fmt.Fprintln(w, "  go run . run robot.yaml --sim")
			if n := p.ToMeasure(); n > 0 {
				fmt.Fprintf(w, "\nBefore the real robot moves, see to the %d lines of robot.yaml that say MEASURE. docs/kits.md has the steps.\n", n)
			}
		})
	}
	return command
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
