package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
	"github.com/cognet-robot/cognet/record"
)

// commandsInText would clear the screen in two ways, ring, rub out, overwrite its line and reverse what follows.
const commandsInText = "mark\x1b[2J\u009b2J\a\x7f\r\u202e"

// wantOnlyText runs a command whose output must hold the text, and none of its commands.
func wantOnlyText(t *testing.T, args ...string) (output string) {
	t.Helper()
	var out bytes.Buffer
	(&app{stdout: &out, stderr: &out}).execute(t.Context(), args)
	output = out.String()
	if !strings.Contains(output, "mark") || strings.ContainsAny(output, "\x1b\u009b\a\x7f\r\u202e") || !utf8.ValidString(output) {
		t.Errorf("%q printed %.600q", args, output)
	}
	return output
}

func TestTextOnlyKeepsJSONAndSplitCharacters(t *testing.T) {
	const text = "é\n\t漢😀" + commandsInText
	encoded, _ := json.Marshal(text)
	var out bytes.Buffer
	w := textOnly(&out)
	for _, b := range append(encoded, 0xff, '\n') {
		fmt.Fprintf(w, "%s", []byte{b})
	}
	var got string
	quoted, invalidEscaped := bytes.CutSuffix(out.Bytes(), []byte("\\ufffd\n"))
	if err := json.Unmarshal(quoted, &got); err != nil || got != text || !invalidEscaped || !bytes.Contains(quoted, []byte("漢😀")) {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestARobotsTextStaysText(t *testing.T) {
	name, _ := json.Marshal(commandsInText + "\nforged")
	system := `{"name":NAME,"kind":NAME,"last_error":NAME}`
	entity := `{"entity_id":NAME,"components":{NAME:{"note":NAME}}}`
	var reply string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasPrefix(reply, `{"error":{`) {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, strings.ReplaceAll(reply, "NAME", string(name)))
	}))
	defer server.Close()
	for _, c := range []struct {
		line, reply string
		isTable     bool
	}{
		{"get", "[" + entity + "]", true},
		{"get a", entity, true},
		{"get a b", `{"components":{"b":{"note":NAME}}}`, true},
		{"get a missing", entity, false},
		{"get a", `{"error":{"code":"entity_not_found","message":NAME}}`, false},
		{"system list", "[" + system + "]", true},
		{"system execution-order", "[NAME]", true},
		{"system get a", system, true},
		{"system stats a", system, false},
		{"system pause a", system, false},
		{"system execute a", `{"error":NAME}`, false},
		{"coordinator status", `{"index":NAME,"hung":NAME}`, false},
		{"coordinator mutations {}", `{"failed":1,"results":[{"entity_id":NAME,"error":NAME}]}`, true},
	} {
		reply = c.reply
		args := append(strings.Fields(c.line), "--url", server.URL, "--token", "t", "--robot", "r")
		if output := wantOnlyText(t, args...); c.isTable && strings.Contains(output, "\nforged") {
			t.Errorf("%s: a name made a line of its own in %q", c.line, output)
		}
		if output := wantOnlyText(t, append(args, "--json")...); !json.Valid([]byte(output)) {
			t.Errorf("%s --json printed %q", c.line, output)
		}
	}
}

// talker writes commands into a recording, as an entity, a value and an error.
type talker struct{ Out engine.Writes[remark] }

type remark struct{ Text string }

func (talker) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s talker) Run(t engine.Tick) error {
	s.Out.Set(commandsInText+"\xff", remark{commandsInText})
	if t.Number() == 2 {
		return errors.New(commandsInText)
	}
	return nil
}

func TestARecordingsTextStaysText(t *testing.T) {
	run := toy.New(t)
	var err error
	run.World, err = engine.New(engine.Options{}, talker{})
	run.Must(err)
	run.Recorder, err = record.Start(run.World, run.Config, record.Options{
		Robot: "toy", Version: commandsInText, Settings: "name: toy # " + commandsInText + "\n", Clock: run.Clock,
	})
	run.Must(err)
	file := run.Step(3).File()
	for _, line := range []string{
		"debug log", "debug log --format csv", "debug log --json", "debug world", "debug world --json",
		"debug why remark", "debug failures", "debug failures --json", "debug config", "debug config --json",
	} {
		wantOnlyText(t, append(strings.Fields(line), file)...)
	}
	wantOnlyText(t, "replay", file, "--config", "../configs/rover.yaml")
	wantOnlyText(t, "replay", commandsInText)
	wantOnlyText(t, "replay", "--"+commandsInText)
}
