package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/text/shortname"
)

func getCommand(a *app) *cobra.Command {
	var hasAll []string
	command := a.clientCommand("get [ENTITY [COMPONENT]]", "Print values from a running robot", cobra.MaximumNArgs(2), func(r remote, args []string) error {
		if len(args) == 0 {
			return getEntities(r, hasAll)
		}
		if len(hasAll) > 0 {
			return usageError("--has-all chooses among all entities: leave out %s", args[0])
		}
		entity, err := ask[coordinator.Entity](r, http.MethodGet, "entities/"+escapeSegment(args[0]), nil)
		if err != nil {
			return err
		}
		if len(args) == 1 {
			return r.app.print(entity, func(w io.Writer) { printEntities(w, entity) })
		}
		name, err := componentOf(entity, args[1])
		if err != nil {
			return err
		}
		return r.app.print(entity.Components[name], func(w io.Writer) { fmt.Fprintf(w, "%s\n", entity.Components[name]) })
	})
	command.Example = "  cognet get\n  cognet get self pose\n  cognet get --has-all joint/state"
	command.Flags().StringSliceVar(&hasAll, "has-all", nil, "only the entities that hold these components")
	return command
}

func getEntities(r remote, hasAll []string) error {
	all, query := []coordinator.Entity{}, url.Values{"has_all": hasAll}
	for {
		page, err := ask[[]coordinator.Entity](r, http.MethodGet, "entities?"+query.Encode(), nil)
		if err != nil {
			return err
		}
		all = append(all, page...)
		if len(page) < coordinator.PageSize {
			return r.app.print(all, func(w io.Writer) { printEntities(w, all...) })
		}
		query.Set("after", page[len(page)-1].EntityID)
	}
}

// componentOf returns the full name of one of an entity's components.
func componentOf(entity coordinator.Entity, name string) (string, error) {
	full, err := shortname.Set{Kind: "component", Names: slices.Collect(maps.Keys(entity.Components))}.Resolve(name)
	if err != nil {
		return "", nameFailure(fmt.Errorf("on %s, %w", printable(entity.EntityID), err), "component_not_found")
	}
	return full, nil
}

func printEntities(w io.Writer, entities ...coordinator.Entity) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, e := range entities {
		for _, name := range slices.Sorted(maps.Keys(e.Components)) {
			fmt.Fprintf(table, "%s\t%s\t%s\n", printable(e.EntityID), printable(name), e.Components[name])
		}
	}
	_ = table.Flush() // a closed pipe needs no message
}
