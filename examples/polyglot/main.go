// Polyglot is a rover that sees a ball in Python, tracks it in Rust, steers to
// it in TypeScript and notes its arrival in Go. README.md says how to run it.
package main

import (
	"github.com/cognet-robot/cognet/cli"
	"github.com/cognet-robot/cognet/examples/polyglot/src/ball"
	"github.com/cognet-robot/cognet/examples/polyglot/types/target"
)

func main() { cli.Main(cli.Systems(ball.Arrive{Within: 0.5}), cli.Exports(target.Exports...)) }
