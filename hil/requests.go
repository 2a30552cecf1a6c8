package hil

import (
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/robot"
)

// requestStands reports whether a stop is one that a request asks for, or that lasts until the
// scenario sends a request. Such a robot has started properly, so the steps need not wait for it.
func requestStands(c *robot.Config, reason string) bool {
	name, why, found := strings.Cut(reason, ": ")
	names := func(listed string) bool { return shortname.Fits(listed, name) }
	if !found || c.Safety.Requests == nil || !slices.ContainsFunc(*c.Safety.Requests, names) {
		return false
	}
	return why != unattended.NotWritten || slices.ContainsFunc(c.Inputs, names)
}
