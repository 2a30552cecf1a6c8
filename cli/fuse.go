package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/recorder/imucsv"
)

// maxJSONRows is a limit because one JSON object has to be held in memory. CSV is streamed.
const maxJSONRows = 2_000_000

var fuseColumns = []string{"t", "qw", "qx", "qy", "qz"}

func fuseCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "fuse FILE.csv[.gz]... | FOLDER",
		Short: "Run the attitude filter over an IMU recording",
		Long: `Run the robot's attitude filter over an IMU recording, and print t,qw,qx,qy,qz
for each row: the rotation from the sensor's axes to east, north and up.

The file's header is t,gx,gy,gz,ax,ay,az, in s, rad/s and m/s², and optionally
mx,my,mz in any unit. A heading can give another unit, as in "gx (deg/s)".
The headings of common loggers are read as they are. For one that saves each
sensor in a file of its own, give those files or their folder.`,
		Args: cobra.MinimumNArgs(1),
	}
	noMag := command.Flags().Bool("no-mag", false, "ignore the magnetometer, so that heading is relative to the start")
	command.RunE = func(command *cobra.Command, args []string) error {
		var rows [][5]float64
		out := bufio.NewWriter(a.stdout)
		warnings, err := fuse(command.Context(), args, *noMag, func(n int, row [5]float64) (err error) {
			switch {
			case a.json && n >= maxJSONRows:
				return fmt.Errorf("more than %d rows do not fit in one JSON object: leave out --json", maxJSONRows)
			case a.json:
				rows = append(rows, row)
				return nil
			case n == 0:
				fmt.Fprintln(out, strings.Join(fuseColumns, ","))
			}
			_, err = fmt.Fprintf(out, "%s,%.9f,%.9f,%.9f,%.9f\n", strconv.FormatFloat(row[0], 'f', -1, 64), row[1], row[2], row[3], row[4])
			return err
		})
		if err = cmp.Or(err, out.Flush()); errors.Is(err, syscall.EPIPE) {
			return nil // the reader, such as head, has all that it wants
		} else if err != nil {
			return fmt.Errorf("%s: %w", strings.Join(args, ", "), err)
		}
		return a.print(struct {
			Columns  []string     `json:"columns"`
			Rows     [][5]float64 `json:"rows"`
			Warnings []string     `json:"warnings"`
		}{fuseColumns, rows, warnings}, func(io.Writer) {
			for _, warning := range warnings {
				fmt.Fprintln(textOnly(a.stderr), "warning:", warning)
			}
		})
	}
	return command
}

// fuse hands each row's number, time and orientation to emit, and returns the log's warnings.
func fuse(ctx context.Context, paths []string, noMag bool, emit func(n int, row [5]float64) error) (warnings []string, err error) {
	reader, err := imucsv.Open(ctx, paths...)
	if missing, ok := errors.AsType[*fs.PathError](err); ok && missing.Path == strings.Join(paths, "") {
		err = missing.Err // the caller names the file
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	defer reader.Close()
	var filter fusion.Filter
	for n := 0; err == nil; n++ {
		var row imucsv.Row
		if row, err = reader.Read(); err != nil {
			break
		}
		row.MagFresh = row.MagFresh && !noMag
		filter.Update(row.IMU, fusion.Unknown)
		q := filter.Attitude().Orientation
		err = cmp.Or(ctx.Err(), emit(n, [5]float64{row.Seconds, q.W, q.X, q.Y, q.Z}))
	}
	if errors.Is(err, io.EOF) {
		return reader.Warnings(!noMag), nil
	}
	return nil, cmp.Or(ctx.Err(), err)
}
