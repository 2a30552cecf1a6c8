//go:build integration

package codegen

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Each program uses generated types, so that it fails to compile if they are
// missing or of the wrong type, and the lines that are marked must be errors.
var programs = map[string]string{
	"go.mod": "module example.com/robot\n\ngo 1.26.0\n",
	"main.go": `package main

import (
	"example.com/robot/generated/go/fromgo"
	"example.com/robot/generated/go/gnss"
	"example.com/robot/generated/go/range"
	"example.com/robot/generated/go/vision"
	own "example.com/robot/types/fromgo"
	stock "github.com/cognet-robot/cognet/types/vision"
)

var _, _ = range_.Scan{}.Nearest(0, 1)
var _, _ = gnss.Fix{Own: true}, gnss.StockFix{Latitude: 1}
var _ own.Sample = fromgo.Sample{}
var _ stock.Blob = vision.Table{}.Blob
var _ []uint16 = vision.Table{}.Sample.Depths

func main() {}
`,
	"main.rs": `#[path = "generated/rust/components.rs"]
mod components;
use components::*;

fn main() {
    let table = vision::Table::default();
    assert_eq!(table.cells[1][39], 0i32);
    assert_eq!(table.sample.side, frompy::Side::Left);
    assert_eq!(fromrs::Side::FarRight.as_str(), "far_right");
    assert_eq!((range_::Scan::NAME, range_::Scan::default().ranges.len()), ("range/scan", 0));
    assert_eq!(gnss::StockFix::NAME, "gnss/stock-fix");
    assert_eq!(odd_names::IMUTrap::NAME, "odd-names/imu-trap");
}
`,
	"main.py": `from components import gnss, odd_names, range_, vision

assert range_.Scan().ranges.shape == (0,) and gnss.Fix(own=True).own and not gnss.StockFix().fix
table = vision.Table()
assert table.cells[1].shape == (40,) and table.sample.side == "left"
assert odd_names.IMUTrap(from_="x", float=1.5).weight == 0.0
odd_names.IMUTrap(weight="heavy")  # type: ignore[arg-type]
odd_names.IMUTrap(type="2nd")  # type: ignore[arg-type]
`,
	"main.ts": `import { system } from "cognet";
import { drive, range_, safety, vision } from "components";

export const ranges = (scan: range_.Scan): Float64Array => scan.ranges;

// With only the fields of the first release.
export const status: safety.Status = { stopped: false, reason: "", latched: false, auto: false, since: 0 };

export default system({
  run(tick) {
    for (const [, table, frame] of tick.query(vision.Table, vision.Frame)) {
      const arrays: [Uint16Array, Uint8Array] = [table.sample.depths, frame.pixels];
      tick.set("self", drive.Auto, { linear: arrays.length, angular: 0 });
      // @ts-expect-error
      tick.set("self", drive.Auto, { linear: "fast", angular: 0 });
      // @ts-expect-error
      tick.set("self", drive.Auto, { linear: 1 });
    }
  },
});
`,
	"types/gnss/own.components.py": "class Fix:\n    own: bool\n",
	"tsconfig.json":                `{"extends": "./generated/typescript/tsconfig.json", "include": ["main.ts", "generated"]}`,
}

func TestGeneratedCodeCompilesInEveryLanguage(t *testing.T) {
	repository, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := project(t, programs)
	work := "go 1.26.0\n\nuse (\n\t.\n\t" + repository + "\n)\n"
	if err := errors.Join(
		os.CopyFS(filepath.Join(dir, "types"), os.DirFS("testdata/types")),
		os.WriteFile(filepath.Join(dir, "go.work"), []byte(work), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	_, files := generate(t, filepath.Join(dir, "types"))
	if _, err := files.Write(filepath.Join(dir, "generated")); err != nil {
		t.Fatal(err)
	}
	for _, command := range [][]string{
		{"go", "vet", "./..."},
		{"rustc", "-D", "warnings", "--crate-type", "lib", "generated/rust/components.rs"},
		{"rustc", "-D", "warnings", "--edition", "2021", "-o", "program", "main.rs"},
		{"./program"},
		{"rustfmt", "--check", "--edition", "2021", "generated/rust/components/lib.rs"},
		{"cargo", "clippy", "--quiet", "--manifest-path", "generated/rust/components/Cargo.toml", "--", "-D", "warnings"},
		{"/usr/bin/python3", "-m", "mypy", "--strict", "--cache-dir", filepath.Join(repository, ".cache/mypy-generated"), "main.py", "generated/python/components"},
		{"/usr/bin/python3", "main.py"},
		{filepath.Join(repository, "sdk/typescript/node_modules/.bin/tsc"), "-p", "."},
	} {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "PYTHONPATH=generated/python", "MYPYPATH=generated/python", "GOFLAGS=", "GOWORK="+filepath.Join(dir, "go.work"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", command, err, out)
		}
	}
}
