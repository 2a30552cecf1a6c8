package hil_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/hil/hiltest"
)

func TestWithKeepsTheProjectsTypes(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"robot.yaml":                 "inputs: [task/goal]",
		"types/task/a.components.py": "class Goal:\n    x: float\n",
		"scenarios/goal.yaml": "version: 1\nconfig: ../robot.yaml\nwith: {tick: 20ms}\n" +
			"steps: [{set: task/goal, to: {x: 2}}, {eventually: task/goal.x == 2}]",
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	hiltest.Run(t, filepath.Join(dir, "scenarios/goal.yaml"), hil.Options{Strict: true})
}
