package hil

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

// loadConfig reads "with" as a config that extends the robot's and stands where
// the scenario does, so that it merges and resolves paths as any other would.
func loadConfig(s *scenario.Scenario, o Options) (*robot.Config, error) {
	if s.With == nil || len(s.With.Keys) == 0 {
		return robot.Load(s.Config, o.Extensions, o.Set...)
	}
	base, err := filepath.Abs(s.Config)
	if err != nil {
		return nil, err
	}
	layer := &yamlfile.Node{Kind: yamlfile.Map}
	layer.Put("extends", &yamlfile.Node{Kind: yamlfile.Scalar, Text: base, Quoted: true})
	for i, key := range s.With.Keys {
		putDotted(layer, key, s.With.Values[i].Clone())
	}
	config, err := robot.Parse(s.File, yamlfile.Marshal(layer), o.Extensions, o.Set...)
	problems, _ := errors.AsType[yamlfile.Problems](err)
	for i, p := range problems {
		if p.File == s.File {
			problems[i].Line = lineInWith(s.With, p.Key)
		}
	}
	return config, err
}

func putDotted(n *yamlfile.Node, key string, value *yamlfile.Node) {
	first, rest, dotted := strings.Cut(key, ".")
	if !dotted {
		n.Put(key, yamlfile.Merge(n.Get(key), value))
		return
	}
	if child := n.Get(first); child == nil || child.Kind != yamlfile.Map {
		n.Put(first, &yamlfile.Node{Kind: yamlfile.Map})
	}
	putDotted(n.Get(first), rest, value)
}

func lineInWith(with *yamlfile.Node, key string) int {
	for i, prefix := range with.Keys {
		if rest, ok := strings.CutPrefix(key+".", prefix+"."); ok {
			return with.Values[i].Find(strings.TrimSuffix(rest, ".")).Line
		}
	}
	return with.Line
}
