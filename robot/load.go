package robot

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const maxExtends = 8

// Load reads a config file and checks it and the graph that it describes,
// without opening any device. Each override is "key=value". The error lists
// every problem, with file and line. Beside it comes the config, if the file
// could be read at all, which is then good only for finding further problems.
func Load(path string, extensions Extensions, overrides ...string) (*Config, error) {
	data, err := readYAML(path)
	if err != nil {
		return nil, yamlfile.Problems{{File: path, Message: err.Error()}}
	}
	return Parse(path, data, extensions, overrides...)
}

// Parse is Load for a file that has been read. Paths in it are relative to path.
func Parse(path string, data []byte, extensions Extensions, overrides ...string) (*Config, error) {
	var layers []string
	root, problems := parseLayers(path, data, &layers)
	if root == nil {
		return nil, problems.Err()
	}
	problems = append(problems, applyOverrides(root, overrides)...)
	problems = append(problems, root.Expand(os.LookupEnv)...)
	config, more := decodeConfig(path, root, extensions)
	problems = append(problems, more...)
	config.layers = layers

	r := newRobot(config, Options{})
	r.build(r.assemble(false))
	problems = withoutEchoes(problems, r.problems)
	config.faulty = len(problems) > 0
	return config, problems.Err()
}

// decodeConfig makes a config of a finished tree. It does not check the graph.
func decodeConfig(path string, root *yamlfile.Node, extensions Extensions) (*Config, yamlfile.Problems) {
	c := &Config{file: path, root: root, extensions: extensions}
	problems := yamlfile.Decode(root, c)
	for key, cam := range c.Cameras {
		if at := root.Get("cameras").Get(key).Get("source"); at != nil && cam.IsFile() && !filepath.IsAbs(cam.Source) {
			cam.Source = filepath.Join(filepath.Dir(at.File), cam.Source)
			c.Cameras[key] = cam
		}
	}
	var across yamlfile.Problems
	c.check(func(key, problem string) { across.Add(c.problem(key, problem)) })
	problems = withoutEchoes(problems, across)
	c.faulty = len(problems) > 0
	return c, problems
}

// withoutEchoes adds the later problems, but for those about a key that already
// has one: they would be the same mistake again.
func withoutEchoes(problems, later yamlfile.Problems) yamlfile.Problems {
	earlier := slices.Clone(problems)
	for _, p := range later {
		if p.Key == "" || !slices.ContainsFunc(earlier, func(e yamlfile.Problem) bool {
			return p.Key == e.Key || e.Key != "" && strings.HasPrefix(p.Key, e.Key+".")
		}) {
			problems.Add(p)
		}
	}
	return problems
}

// parseLayers parses a file and lays it over the one that it extends. It adds each file
// to the layers, which start with those that extend this one.
func parseLayers(path string, data []byte, layers *[]string) (*yamlfile.Node, yamlfile.Problems) {
	*layers = append(*layers, path)
	root, problems := yamlfile.Parse(path, data)
	if root == nil {
		return nil, problems
	}
	if root.Kind != yamlfile.Map {
		return nil, append(problems, root.Problem(`this is not a robot's config: it should hold keys, starting with "version: 1"`))
	}
	extends := root.Get("extends")
	if extends == nil {
		return root, problems
	}
	refuse := func(format string, args ...any) (*yamlfile.Node, yamlfile.Problems) {
		return nil, append(problems, extends.Problem(format, args...))
	}
	if unset := extends.Expand(os.LookupEnv); len(unset) > 0 {
		return nil, append(problems, unset...)
	}
	if extends.Kind != yamlfile.Scalar {
		return refuse("name one file, as in extends: base.yaml")
	}
	basePath := extends.Text
	if !filepath.IsAbs(basePath) {
		basePath = filepath.Join(filepath.Dir(path), basePath)
	}
	circular := slices.ContainsFunc(*layers, func(file string) bool { return filepath.Clean(file) == basePath })
	if circular || len(*layers) > maxExtends {
		return refuse("files may extend each other %d deep, and not in a circle (%s): remove one extends", maxExtends, strings.Join(append(*layers, basePath), " extends "))
	}
	data, err := readYAML(basePath)
	if err != nil {
		return refuse("%s: %v", basePath, err)
	}
	base, baseProblems := parseLayers(basePath, data, layers)
	if problems = append(problems, baseProblems...); base == nil {
		return nil, problems
	}
	root.Delete("extends")
	return yamlfile.Merge(base, root), problems
}

// readYAML reads just enough of a file for the parser to refuse it if it is too large.
func readYAML(path string) ([]byte, error) {
	f, err := os.Open(path)
	var data []byte
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot be read (%w): give the path of a YAML file", pathErr.Err)
	}
	return data, err
}

// publicYAML is the whole config in one text, without its secrets.
func (c *Config) publicYAML() []byte {
	root := c.root.WithoutSecrets()
	root.Put("name", &yamlfile.Node{Kind: yamlfile.Scalar, Text: c.Name, Quoted: true})
	for key, cam := range c.Cameras {
		if source := root.Get("cameras").Get(key).Get("source"); source != nil {
			if cam.IsFile() { // as it was written; an address that lacks its scheme is taken for a file
				cam.Source = source.Text
			}
			source.Text = cam.Redacted()
		}
	}
	c.listVitalSensors(root)
	mqtt := root.Get("mqtt")
	if address := mqtt.Get("broker"); address != nil {
		address.Text = broker.PublicAddress(address.Text)
	}
	// Some services take a token as the user's name, and no password.
	if user := mqtt.Get("username"); user != nil && c.MQTT.Username != "" && c.MQTT.Password == "" && c.MQTT.PasswordFile == "" {
		user.Text = "..."
	}
	return yamlfile.Marshal(root)
}

// hash identifies the config, apart from its secrets, comments and layout.
func (c *Config) hash() string {
	sum := sha256.Sum256(c.publicYAML())
	return hex.EncodeToString(sum[:8])
}

// applyOverrides sets each "key=value" in a config.
func applyOverrides(root *yamlfile.Node, overrides []string) (problems yamlfile.Problems) {
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		problems = append(problems, root.Set(strings.TrimSpace(key), value)...)
	}
	return problems
}
