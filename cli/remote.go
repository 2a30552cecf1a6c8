package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/client"
	"github.com/cognet-robot/cognet/internal/text/textfile"
)

const maxRequestFile = 4 << 20

// remote is a running robot, as a command that is a client of its API sees it.
type remote struct {
	app *app
	*client.Client
	command *cobra.Command
}

// clientCommand makes a command that calls the API of one robot.
func (a *app) clientCommand(use, short string, args cobra.PositionalArgs, run func(r remote, args []string) error) *cobra.Command {
	return a.targetCommand(use, short, args, func(command *cobra.Command, t locate.Target, args []string) error {
		return a.onOne(command, t, func(r remote) error { return run(r, args) })
	})
}

// targetCommand makes a command with the flags that say which robot is meant.
func (a *app) targetCommand(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, locate.Target, []string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: args}
	target := locate.Flags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		return apiFailure(run(command, target(a.extensions), args))
	}
	return command
}

func (a *app) onOne(command *cobra.Command, t locate.Target, run func(remote) error) error {
	c, err := t.Only()
	if err = cmp.Or(t.Unreadable, err); err != nil {
		return err
	}
	return run(remote{a, c, command})
}

// onEvery is onOne for a stop, which goes to every robot that may be meant, and
// fails unless it reaches them all.
func (a *app) onEvery(command *cobra.Command, t locate.Target, run func(remote) error) error {
	robots, _ := t.Candidates()
	if len(robots) > 0 {
		t.Unreadable = nil
	}
	if len(robots) < 2 {
		return a.onOne(command, t, run)
	}
	quiet, problems := *a, make([]error, len(robots))
	quiet.stdout = io.Discard
	var all sync.WaitGroup // so that one that is frozen delays no other
	for i, r := range robots {
		all.Go(func() {
			c, err := t.ClientOf(r)
			if err == nil {
				err = run(remote{&quiet, c, command})
			}
			if err != nil {
				problems[i] = fmt.Errorf("%s was not stopped: %w", locate.Describe(r), err)
			}
		})
	}
	all.Wait()
	stopped := []string{}
	for i, r := range robots {
		if problems[i] == nil {
			stopped = append(stopped, locate.Describe(r))
		}
	}
	data := map[string][]string{"stopped": stopped}
	if err := errors.Join(problems...); err != nil {
		return &failure{code: "not_stopped", err: errors.New(err.Error()), data: data} // flattened, so that no one robot's code stands for all
	}
	return a.print(data, func(w io.Writer) { fmt.Fprintln(w, "stopped", strings.Join(stopped, ", ")) })
}

// apiCall is a client command that has no flag of its own.
func apiCall(use, short string, args int, run func(remote, []string) error, aliases ...string) maker {
	return func(a *app) *cobra.Command {
		command := a.clientCommand(use, short, cobra.ExactArgs(args), run)
		command.Aliases = aliases
		return command
	}
}

func apiFailure(err error) error {
	if lost, ok := errors.AsType[*locate.Error](err); ok {
		return &failure{code: lost.Code, err: err}
	}
	if refusal, ok := errors.AsType[*coordinator.Error](err); ok {
		f := &failure{code: refusal.Code, err: err}
		if refusal.Problems != nil {
			f.data = map[string]any{"problems": refusal.Problems}
		}
		return f
	}
	if errors.Is(err, client.ErrUnreachable) {
		return &failure{code: "unreachable", err: err}
	}
	return err
}

// ask calls a route and decodes its reply. The body is JSON already if it is bytes.
func ask[T any](r remote, method, route string, body any) (reply T, err error) {
	text, encoded := body.([]byte)
	if !encoded && body != nil {
		if text, err = json.Marshal(body); err != nil {
			return reply, err
		}
	}
	if text, err = r.Call(r.command.Context(), method, route, text); err == nil {
		err = json.Unmarshal(text, &reply)
	}
	return reply, err
}

// show asks and prints.
func show[T any](r remote, method, route string, body any, text func(io.Writer, T)) error {
	reply, err := ask[T](r, method, route, body)
	if err != nil {
		return err
	}
	return r.app.print(reply, func(w io.Writer) { text(w, reply) })
}

// escapeSegment escapes a name for a URL's path. It also escapes dots, since a server
// resolves "." and "..".
func escapeSegment(name string) string { return strings.ReplaceAll(url.PathEscape(name), ".", "%2E") }

// readJSON returns an argument that is JSON itself, a file's name, or - for standard input.
func (a *app) readJSON(argument string) ([]byte, error) {
	source := a.stdin
	if strings.HasPrefix(strings.TrimSpace(argument), "{") {
		source, argument = strings.NewReader(argument), "the argument"
	} else if argument != "-" {
		file, err := os.Open(argument)
		if err != nil {
			return nil, fmt.Errorf("%w: give a JSON object, a file that holds one, or - for standard input", err)
		}
		defer file.Close()
		source = file
	}
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(source), maxRequestFile+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argument, err)
	}
	if len(text) > maxRequestFile {
		return nil, fmt.Errorf("%s is too large for one request: split it", argument)
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return nil, &failure{code: "bad_request", err: fmt.Errorf("%s, line %d: this is not JSON: %w", argument, line, syntax)}
	}
	return text, nil
}

func printIndented(w io.Writer, value any) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // it came from JSON, and a closed pipe needs no message
}
