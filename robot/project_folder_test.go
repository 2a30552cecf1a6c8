package robot

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALayerInAnotherFolderKeepsWhatTheProjectTakesFromItsOwn(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"robot.yaml":                 "inputs: [aim]\nworkers: {start: a/b.system.py, python: venv/python, node: node}",
		"a/b.system.py":              "@system(reads=['aim'])\ndef run(tick): pass\n",
		"types/task/a.components.py": "class Aim:\n    x: float\n",
		"variants/slow.yaml":         "extends: ../robot.yaml",
		"variants/more/slower.yaml":  "extends: ../slow.yaml\nworkers: {hang_limit: 1s}",

		"other/robot.yaml":                "extends: ../robot.yaml\nworld: {self: {own/aim: {y: 1}}}",
		"other/types/own/a.components.py": "class Aim:\n    y: float\n",
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"robot.yaml", "variants/slow.yaml", "variants/more/slower.yaml", "other/robot.yaml"} {
		c, err := Load(filepath.Join(dir, file), Extensions{})
		if err != nil {
			t.Fatal(err)
		}
		python, node := c.interpreter("python", c.Workers.Python), c.interpreter("node", c.Workers.Node)
		if c.workersFolder() != dir || python != filepath.Join(dir, "venv/python") || node != "node" {
			t.Errorf("%s: workers start in %s, with %s and %s", file, c.workersFolder(), python, node)
		}
	}
}
