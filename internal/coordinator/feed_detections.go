package coordinator

import (
	"slices"

	"github.com/cognet-robot/cognet/internal/text/schema"
)

// drawnComponents are those that a page draws over a camera's picture, with the names
// that they take when a program has a component of its own by the usual one.
var drawnComponents = []string{"vision/detections", "vision/stock-detections", "vision/tags", "vision/stock-tags"}

// maxDrawnBytes bounds the JSON of one such value. It holds several hundred boxes or tags.
const maxDrawnBytes = 128 << 10

// drawnInFull lists the components whose long lists a page is sent in place of digests.
func drawnInFull(snap snapshot) []string {
	full := slices.Clone(drawnComponents)
	for _, s := range snap.samples {
		i := slices.Index(full, s.component)
		if i < 0 {
			continue
		}
		if codec := schema.Of(s.value.Type()); codec.Large(s.value) && len(codec.Append(nil, s.value, schema.Full)) > maxDrawnBytes {
			full = slices.Delete(full, i, i+1)
		}
	}
	return full
}
