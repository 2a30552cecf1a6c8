package cli

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
)

func workerCommand(a *app) *cobra.Command {
	var types string
	launcher := &workers.Launcher{}
	command := a.clientCommand("worker FILE", "Run a Python, TypeScript or Rust system for a robot that is running here or elsewhere", cobra.ExactArgs(1),
		func(r remote, args []string) error { return r.work(launcher, types, args[0]) })
	command.Long = `Worker runs a *.system.py, .ts or .rs file and attaches it to a robot, until it
is interrupted. Given --robot, it also waits for a robot that is not running yet.`
	command.Flags().StringVar(&types, "types", "types", "the project's folder of *.components.* files")
	command.Flags().StringVar(&launcher.Python, "python", "", "the Python to use")
	command.Flags().StringVar(&launcher.Node, "node", "", "the Node to use")
	return command
}

func (r remote) work(launcher *workers.Launcher, types, file string) (err error) {
	if launcher.Catalog, err = codegen.Load(types); err != nil {
		return sourceFailure(err)
	}
	if _, err := workers.ReadFile(file, launcher.Catalog); err != nil {
		return sourceFailure(err)
	}
	if r.Robot == "" {
		status, err := ask[coordinator.Status](r, http.MethodGet, "coordinator/status", nil)
		if err != nil {
			return err
		}
		r.Robot = status.Index
	}
	if launcher.Scratch, err = os.MkdirTemp("", "cognet-sdk-"); err != nil {
		return err
	}
	defer os.RemoveAll(launcher.Scratch)
	launcher.Log = r.app.log
	address := "ws" + strings.TrimPrefix(r.URL, "http") + "/api/v1/ecs/" + url.PathEscape(r.Robot) + "/coordinator/ws"
	if err := launcher.Attach(r.command.Context(), file, address, r.Token); err != nil {
		return err
	}
	return r.app.print(struct{}{}, func(io.Writer) {})
}
