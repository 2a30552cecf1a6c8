package schema

import (
	"fmt"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Suggest ends a message about an unknown name: it offers the nearest of the
// known ones, or lists them if none is near.
func Suggest(name string, known []string) string {
	const listed = 12
	switch nearest := suggest.Closest(name, known); {
	case nearest != "":
		return fmt.Sprintf("did you mean %q?", nearest)
	case len(known) == 0:
		return "there are none"
	case len(known) > listed:
		return "use one of " + strings.Join(known[:listed], ", ") + ", …"
	}
	return "use one of " + strings.Join(known, ", ")
}
