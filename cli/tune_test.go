package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTuneReadsValuesAsSetDoes(t *testing.T) {
	for _, c := range []struct {
		args  []string
		reset bool
		want  string
	}{
		{[]string{"a=007", "b=[1, .5]", "c=#ff8000", "d={kp: 1}", "e=x=y"}, false, `{"set":{"a":"007","b":["1",".5"],"c":"#ff8000","d":{"kp":"1"},"e":"x=y"}}`},
		{nil, true, `{"reset_all":true}`},
		{[]string{"a"}, true, `{"reset":["a"]}`},
		{[]string{"a=1"}, true, "--reset takes keys without values"},
		{[]string{"a", "1"}, false, "write KEY=VALUE"},
		{[]string{"a=1", "a=2"}, false, "given twice"},
		{[]string{"a=[1"}, false, `the value of "a"`},
	} {
		change, err := readChange(c.args, c.reset)
		got, _ := json.Marshal(change)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%q: got %s, want %s", c.args, got, c.want)
		}
	}
}
