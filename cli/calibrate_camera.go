package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/checkerboard"
	"github.com/cognet-robot/cognet/internal/host/photo"
)

func calibrateCameraCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use: "camera CONFIG [CAMERA]", Short: "Measure a camera's lens from a checkerboard, live or from a folder", Args: cobra.RangeArgs(1, 2),
		Long: `Measure a camera's focal length, centre and distortion from a checkerboard.

Fix the board to something flat, and show it to the camera in many places and at
many tilts. With --from, or if the camera's source is a folder, those pictures
are used. The size of the squares does not matter. It needs the build with OpenCV.`,
	}
	from := command.Flags().String("from", "", "use the pictures in this `folder`, or those that match a pattern, in place of the live camera")
	corners := command.Flags().String("board", "9x6", "the board's inner `corners`, across and down: one fewer than its squares")
	a.calibrating(command, nil, func(run *calibrationRun, ctx context.Context, names []string) error {
		board, err := checkerboard.ParseBoard(*corners)
		if err != nil {
			return usageError("--board: %v", err)
		}
		return run.camera(ctx, names, *from, board)
	})
	command.Flags().Lookup("sim").Usage = "save the result for the simulator; it needs --from"
	return command
}

func (run *calibrationRun) camera(ctx context.Context, names []string, from string, board checkerboard.Board) error {
	keys := slices.Sorted(maps.Keys(run.config.Cameras))
	if len(keys) == 0 {
		return errors.New("the config has no camera: add the one that cognet scan finds")
	}
	key, ok := chosenKey(keys, names)
	if !ok {
		return usageError("name one of the config's cameras: %s; a folder of pictures goes after --from", strings.Join(keys, ", "))
	}
	if err := checkerboard.Unavailable(); err != nil {
		return err
	}
	config := run.config.Cameras[key]
	if from == "" && config.IsFile() && photo.Names(config.Source) {
		from = config.Source
	}
	var measured calibration.Camera
	var err error
	switch {
	case from != "":
		measured, err = run.CameraFromPictures(ctx, from, board)
	case run.emulated != nil:
		return usageError("the simulator shows no checkerboard, and its cameras need no calibration: leave out --sim, or add --from")
	default:
		measured, err = run.Camera(ctx, key, config, camera.Undecoded, board)
	}
	if err != nil {
		return err
	}
	if err := calibration.Update(run.path, func(f *calibration.File) { f.Cameras[key] = measured }); err != nil {
		return err
	}
	run.saved.Cameras = map[string]calibration.Camera{key: measured}
	degrees := 2 * math.Atan(float64(measured.Width)/2/measured.FX) * 180 / math.Pi
	run.summary = append(run.summary,
		fmt.Sprintf("%s: fx %g, fy %g, cx %g, cy %g at %d×%d, about %.0f° across", key, measured.FX, measured.FY, measured.CX, measured.CY, measured.Width, measured.Height, degrees),
		fmt.Sprintf("%s: distortion %v", key, measured.Distortion),
		fmt.Sprintf("%s: error %g pixels over %d views", key, measured.Error, measured.Views))
	return nil
}
