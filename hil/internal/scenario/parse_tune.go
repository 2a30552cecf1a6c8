package scenario

import (
	"encoding/json"

	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func (p *stepParser) parseTune(n *yamlfile.Node) {
	if n.Kind != yamlfile.Map {
		p.fail(n, "give keys and values, such as {drive.max_speed: 0.2}")
	}
	p.step.Settings = map[string]json.RawMessage{}
	for i, key := range n.Keys {
		p.step.Settings[key] = tuning.JSON(n.Values[i])
	}
}

func (s Step) tuneText() string {
	text, _ := json.Marshal(s.Settings) // of JSON
	return string(text)
}
