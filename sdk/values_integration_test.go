//go:build integration

package sdk_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAWorkerSendsNoAddedFieldToARobotThatLacksIt(t *testing.T) {
	const python = `
import dataclasses, json
from cognet.values import decode, encode

@dataclasses.dataclass
class Twist:
    linear: float = 0.0
    angular: float = 0.0
    lateral: float = 0.0
    __component__ = "drive/twist"

twist = decode(Twist, {"linear": 1.5, "angular": -0.0}, b"")
print(json.dumps(encode(twist, bytearray()), separators=(",", ":")))`
	const typescript = `
import { register } from "node:module";
register("./loader.mjs", import.meta.url, { data: import.meta.url });
const { decode, Encoder } = await import("./values.ts");
const layout = { fields: { linear: "f64", angular: "f64", lateral: "f64" } };
const twist = decode(layout, { linear: 1.5, angular: 2 }, new ArrayBuffer(0));
console.log(JSON.stringify(new Encoder().encode(layout, { ...twist }, "drive/twist")));`
	for _, c := range []struct {
		folder, want string
		command      []string
	}{
		{"python", `{"linear":1.5,"angular":-0.0}`, []string{"/usr/bin/python3", "-B", "-c", python}},
		{"typescript/runtime", `{"linear":1.5,"angular":2}`, []string{"node", "--input-type=module", "-e", typescript}},
	} {
		command := exec.CommandContext(t.Context(), c.command[0], c.command[1:]...)
		command.Dir = c.folder
		if got, err := command.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.folder, got, err, c.want)
		}
	}
}
