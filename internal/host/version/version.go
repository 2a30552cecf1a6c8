// Package version says which build of cognet this is.
package version

import (
	"runtime/debug"
	"slices"
)

const module = "github.com/cognet-robot/cognet"

// release is set by the linker in a packaged build.
var release string

// String returns the release, or else the module's version as Go recorded it.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range slices.Concat([]*debug.Module{&info.Main}, info.Deps) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
