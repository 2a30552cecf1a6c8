package behaviorsystem

import "github.com/cognet-robot/cognet/internal/text/yamlfile"

// Config is the "behaviors" section. A path or a list of paths is short for its files.
type Config struct {
	Files []string `yaml:"files" path:"true" doc:"Files of rules, which run in this order and before the rules written here."`
	Watch bool     `yaml:"watch" doc:"Reload the files when they change."`
	Trace bool     `yaml:"trace" doc:"Write behavior/trace, which says what ran."`

	Variables *yamlfile.Node `yaml:"variables" doc:"Variables that all rules share, with their starting values."`
	Positions *yamlfile.Node `yaml:"positions" doc:"The components that say where an entity is."`
	Templates *yamlfile.Node `yaml:"templates" doc:"What spawned entities are made of, by name."`
	Rules     *yamlfile.Node `yaml:"rules" doc:"Rules, by name."`
}

// SetDefaults fills in what a file may leave out.
func (c *Config) SetDefaults() { c.Watch, c.Trace = true, true }
