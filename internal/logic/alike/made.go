package alike

import (
	"cmp"

	"github.com/cognet-robot/cognet/engine"
)

// MadeAt returns the tick at which a command counts as made. That of an async
// system is as old as the inputs that it took, however late it was written.
func MadeAt(written engine.Stamp) uint64 { return cmp.Or(written.Answers, written.Tick) }
