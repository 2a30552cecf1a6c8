package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/robot"
)

var graphFormats = map[string]func(io.Writer, robot.Graph){"text": printGraph, "mermaid": printMermaid, "dot": printDOT}

func graphCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "graph CONFIG",
		Short: "Show who writes and who reads each component",
		Args:  cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	name := command.Flags().String("component", "", "show only this component")
	format := command.Flags().String("format", "text", "text, mermaid or dot")
	command.RunE = func(_ *cobra.Command, args []string) error {
		draw := graphFormats[strings.ToLower(*format)]
		if draw == nil {
			return usageError("unknown format %q: use text, mermaid or dot", *format)
		}
		config, err := load(args[0])
		if err != nil {
			return err
		}
		r, err := robot.New(config, robot.Options{})
		if err != nil {
			return err
		}
		graph := r.Graph()
		if *name == "" {
			return a.print(graph, func(w io.Writer) { draw(w, graph) })
		}
		component, err := pickComponent(graph, *name)
		if err != nil {
			return err
		}
		graph.Components = []robot.GraphComponent{component}
		graph.Systems = slices.DeleteFunc(graph.Systems, func(d engine.Definition) bool {
			return d.Name != component.WrittenBy && !slices.Contains(component.ReadBy, d.Name)
		})
		return a.print(component, func(w io.Writer) { draw(w, graph) })
	}
	return command
}

func pickComponent(graph robot.Graph, name string) (robot.GraphComponent, error) {
	known := shortname.Set{Kind: "component"}
	for _, c := range graph.Components {
		known.Names = append(known.Names, c.Name)
	}
	i, err := known.Find(name)
	if err != nil {
		return robot.GraphComponent{}, nameFailure(err, "unknown_name")
	}
	return graph.Components[i], nil
}

// nameFailure gives an error of package shortname its code: ambiguous_name, or else the one given.
func nameFailure(err error, code string) error {
	if errors.Is(err, shortname.ErrAmbiguous) {
		code = "ambiguous_name"
	}
	return &failure{code: code, err: err}
}

func printGraph(w io.Writer, graph robot.Graph) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SYSTEM, IN ORDER\tRUNS ON\tWHERE")
	for _, s := range graph.Systems {
		where := cmp.Or(string(s.Edge), "tick")
		switch {
		case s.Async:
			where = "async"
		case s.Lag > 0:
			where = fmt.Sprintf("lag %d", s.Lag)
		case s.Worker:
			where = "worker"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", s.Name, cmp.Or(strings.Join(s.On, ", "), "change"), where)
	}
	fmt.Fprintln(table, "\nCOMPONENT\tWRITTEN BY\tREAD BY")
	for _, c := range graph.Components {
		fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, cmp.Or(c.WrittenBy, "-"), cmp.Or(strings.Join(c.ReadBy, ", "), "-"))
	}
	table.Flush()
	heading := "\nUnexported components read from another folder:\n"
	for _, c := range graph.Components {
		if len(c.ReadAcross) > 0 {
			fmt.Fprintf(w, "%s  %s, by %s\n", heading, c.Name, strings.Join(c.ReadAcross, ", "))
			heading = ""
		}
	}
}

// link is one component on its way from its writer to a reader. Names hold no
// character that needs escaping in either drawing language.
type link struct {
	from, to, label string
	recalled        bool
}

func links(graph robot.Graph) (all []link) {
	for _, c := range graph.Components {
		for _, s := range graph.Systems {
			if c.WrittenBy == "" || !slices.Contains(c.ReadBy, s.Name) {
				continue
			}
			l := link{c.WrittenBy, s.Name, c.Name, slices.Contains(s.Recalls, c.Name) && !slices.Contains(s.Reads, c.Name)}
			if slices.Contains(c.ReadAcross, s.Name) {
				l.label += " (unexported)"
			}
			all = append(all, l)
		}
	}
	return all
}

func printMermaid(w io.Writer, graph robot.Graph) {
	fmt.Fprintln(w, "flowchart LR")
	ids := map[string]int{}
	id := func(name string) int {
		if _, drawn := ids[name]; !drawn {
			ids[name] = len(ids)
			fmt.Fprintf(w, "  n%d[%q]\n", ids[name], name)
		}
		return ids[name]
	}
	for _, s := range graph.Systems {
		id(s.Name)
	}
	for _, l := range links(graph) {
		from, to, arrow := id(l.from), id(l.to), "-->"
		if l.recalled {
			arrow = "-.->"
		}
		fmt.Fprintf(w, "  n%d %s|%q| n%d\n", from, arrow, l.label, to)
	}
}

func printDOT(w io.Writer, graph robot.Graph) {
	fmt.Fprintln(w, "digraph robot {\n  rankdir=LR;\n  node [shape=box];")
	for _, s := range graph.Systems {
		fmt.Fprintf(w, "  %q;\n", s.Name)
	}
	for _, l := range links(graph) {
		style := "solid"
		if l.recalled {
			style = "dashed"
		}
		fmt.Fprintf(w, "  %q -> %q [label=%q, style=%s];\n", l.from, l.to, l.label, style)
	}
	fmt.Fprintln(w, "}")
}
