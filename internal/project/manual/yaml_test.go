package manual

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

var neededVariable = regexp.MustCompile(`\$\{(\w+)\}`)

func TestYAMLBlocksPassTheCheck(t *testing.T) {
	eachPage(t, func(t *testing.T, page Page) {
		if !slices.ContainsFunc(page.Blocks, func(b Block) bool { return b.Language == "yaml" }) {
			return
		}
		folder := newFolder(t)
		saveCertificates(t, filepath.Join(folder, "configs"))
		for _, b := range page.Blocks {
			if name := b.Notes["file"]; name != "" {
				saveIn(t, folder, name, b.Text)
			}
			if b.Language != "yaml" || b.excused() {
				continue
			}
			for _, variable := range neededVariable.FindAllStringSubmatch(b.Text, -1) {
				t.Setenv(variable[1], "a-value-of-the-readers")
			}
			if err := checkYAML(t, folder, b); err != nil {
				t.Errorf("%s:\n%v", b.Place, err)
			}
		}
	})
}

// checkYAML tells by its shape what a block is: steps, a scenario, rules, a config or a part of one.
func checkYAML(t *testing.T, folder string, b Block) error {
	root, problems := yamlfile.Parse(b.Place, []byte(b.Text))
	if len(problems) > 0 {
		return problems
	}
	base := cmp.Or(b.Notes["over"], "configs/rover.yaml")
	beside := func(name, text string) string {
		return saveIn(t, folder, filepath.Join(filepath.Dir(base), name), text)
	}
	extends := "extends: " + filepath.Base(base) + "\n"
	whole := func() string {
		if name := b.Notes["file"]; name != "" {
			return filepath.Join(folder, name)
		}
		return beside("block.yaml", b.Text)
	}
	switch {
	case root.Kind == yamlfile.List:
		return runScenario(t, beside("block.yaml", fmt.Sprintf("version: 1\nconfig: %s\nsteps:\n%s", filepath.Base(base), b.Text)), hil.Passed, hil.Failed)
	case root.Get("steps") != nil:
		return runScenario(t, whole(), hil.Passed)
	case root.Get("rules") != nil || root.Get("variables") != nil:
		beside("rules.yaml", b.Text)
		return checkConfig(beside("block.yaml", extends+"behaviors: rules.yaml"))
	case root.Get("version") != nil || root.Get("extends") != nil:
		return checkConfig(whole())
	}
	return checkConfig(beside("block.yaml", extends+b.Text))
}

// saveCertificates writes the files that docs/mqtt.md takes its reader to have.
func saveCertificates(t *testing.T, dir string) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	certificate := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key))
	for name, block := range map[string]*pem.Block{
		"ca.pem":    {Type: "CERTIFICATE", Bytes: certificate},
		"rover.pem": {Type: "CERTIFICATE", Bytes: certificate},
		"rover.key": {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))},
	} {
		save(t, filepath.Join(dir, name), string(pem.EncodeToMemory(block)))
	}
}

func checkConfig(path string) error {
	config, err := robot.Load(path, robot.Extensions{})
	if err != nil {
		return err
	}
	return sim.Check(config)
}

func runScenario(t *testing.T, path string, allowed ...hil.Outcome) error {
	if result := hil.Run(t.Context(), path, hil.Options{Keep: t.TempDir()}); !slices.Contains(allowed, result.Outcome) {
		return errors.New(strings.TrimSpace(result.String()))
	}
	return nil
}
