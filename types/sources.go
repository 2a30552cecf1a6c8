// Package types is the home of the stock components, which are in the folders
// below it, one for each part of a robot.
package types

import "embed"

// Sources holds the Go source of those folders, from which cognet prepare
// generates the stock components for other languages. It is for cognet's own use.
//
//go:embed */*.go
var Sources embed.FS
