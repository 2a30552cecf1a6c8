package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/host/hints"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// failure is an error as the command line reports it. A command returns one to
// choose the code, or to give data beside the error; any other error becomes one.
type failure struct {
	code string
	err  error
	data any
}

func (f *failure) Error() string { return f.err.Error() }
func (f *failure) Unwrap() error { return f.err }

const usageCode = "usage"

func usageError(format string, args ...any) error {
	return &failure{code: usageCode, err: fmt.Errorf(format, args...)}
}

func asFailure(err error) error {
	if _, is := errors.AsType[*failure](err); is || err == nil {
		return err
	}
	if _, is := errors.AsType[yamlfile.Problems](err); is {
		return &failure{code: "invalid_config", err: err}
	}
	return &failure{code: "failed", err: err}
}

type envelope struct {
	OK    bool       `json:"ok"`
	Data  any        `json:"data,omitempty"`
	Error *errorBody `json:"error,omitempty"`
}

type errorBody struct {
	Code     string            `json:"code"`
	Message  string            `json:"message"`
	Problems yamlfile.Problems `json:"problems,omitempty"`
}

// print gives a command's result: data with --json, and otherwise what text writes.
func (a *app) print(data any, text func(w io.Writer)) error {
	if a.json {
		return a.printJSON(envelope{OK: true, Data: data})
	}
	text(textOnly(a.stdout))
	return nil
}

func (a *app) printJSON(e envelope) error {
	encoder := json.NewEncoder(textOnly(a.stdout))
	encoder.SetEscapeHTML(false)
	return encoder.Encode(e)
}

// printError prints an error and returns the exit status. An error that is not a *failure
// came from parsing the command line.
func (a *app) printError(command *cobra.Command, err error) (status int) {
	f, is := errors.AsType[*failure](err)
	if !is {
		f = &failure{code: usageCode, err: fmt.Errorf("%w\nUsage: %s", err, command.UseLine())}
		err = f
	}
	problems, _ := errors.AsType[yamlfile.Problems](err)
	stderr := textOnly(a.stderr)
	switch {
	case a.json && a.printJSON(envelope{Data: f.data, Error: &errorBody{f.code, hints.Rewrite(err.Error()), problems}}) == nil:
	case f.code == usageCode:
		fmt.Fprintf(stderr, "cognet: %v\nSee %s --help.\n", err, command.CommandPath())
	case len(problems) > 0:
		fmt.Fprintln(stderr, err)
	default:
		fmt.Fprintln(stderr, "cognet:", err)
	}
	if f.code == usageCode {
		return 2
	}
	return 1
}
