package cli

import (
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/host/version"
)

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print this build's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			data := struct {
				Version  string `json:"version"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
				OpenCV   bool   `json:"opencv"`
			}{version.String(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, camera.NeedsOpenCV() == nil}
			return a.print(data, func(w io.Writer) {
				build := "without OpenCV"
				if data.OpenCV {
					build = "with OpenCV"
				}
				fmt.Fprintf(w, "cognet %s (%s, %s, %s)\n", data.Version, data.Go, data.Platform, build)
			})
		},
	}
}
