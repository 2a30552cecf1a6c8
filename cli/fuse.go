package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/recorder/imucsv"
)

const (
	maxJSONRows = 2_000_000              // one JSON object has to be held in memory; CSV is streamed
	slowestIMU  = 500 * time.Millisecond // between samples
	fastestGyro = 70                     // rad/s, or 4000°/s
)

var fuseColumns = []string{"t", "qw", "qx", "qy", "qz"}

func fuseCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "fuse FILE.csv[.gz]",
		Short: "Run the attitude filter over an IMU recording",
		Long: `Run the robot's attitude filter over an IMU recording, and print t,qw,qx,qy,qz
for each row: the rotation from the sensor's axes to east, north and up.

The file's header is t,gx,gy,gz,ax,ay,az, in s, rad/s and m/s², and optionally
mx,my,mz in any unit. A heading can give another unit, as in "gx (deg/s)".`,
		Args: cobra.ExactArgs(1),
	}
	noMag := command.Flags().Bool("no-mag", false, "ignore the magnetometer, so that heading is relative to the start")
	command.RunE = func(command *cobra.Command, args []string) error {
		var rows [][5]float64
		out := bufio.NewWriter(a.stdout)
		count, err := fuse(command.Context(), args[0], *noMag, func(n int, row [5]float64) (err error) {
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
		if err = cmp.Or(err, out.Flush(), count.problem()); errors.Is(err, syscall.EPIPE) {
			return nil // the reader, such as head, has all that it wants
		} else if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		warnings := count.warnings()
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

// fuse hands each row's number, time and orientation to emit.
func fuse(ctx context.Context, path string, noMag bool, emit func(n int, row [5]float64) error) (count fuseCount, err error) {
	file, err := os.Open(path)
	if err != nil {
		return count, errors.Unwrap(err)
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // so that a signal ends a blocked read
	reader, err := imucsv.NewReader(file)
	var filter fusion.Filter
	for err == nil {
		var row imucsv.Row
		if row, err = reader.Read(); err != nil {
			break
		}
		row.MagFresh = row.MagFresh && !noMag
		used := filter.Update(row.IMU, fusion.Unknown)
		q := filter.Attitude().Orientation
		err = emit(count.rows, [5]float64{row.Seconds, q.W, q.X, q.Y, q.Z})
		count.add(row, used)
	}
	if errors.Is(err, io.EOF) {
		count.wantedMag = !noMag && reader.HasMag()
		return count, nil
	}
	return count, cmp.Or(ctx.Err(), err)
}

// fuseCount counts the rows that point to a wrong unit or a faulty logger.
type fuseCount struct {
	rows, unusable, repeated, late, fast int
	last                                 time.Duration
	wantedMag, sawMag                    bool
}

func (c *fuseCount) add(row imucsv.Row, used bool) {
	switch step := row.Time - c.last; {
	case step == 0 && c.rows > 0:
		c.repeated++
	case step > slowestIMU:
		c.late++
	}
	if !used {
		c.unusable++
	}
	if rate := max(math.Abs(row.Gyro.X), math.Abs(row.Gyro.Y), math.Abs(row.Gyro.Z)); rate > fastestGyro && !math.IsInf(rate, 0) {
		c.fast++
	}
	c.sawMag = c.sawMag || row.MagFresh
	c.rows, c.last = c.rows+1, row.Time
}

func (c *fuseCount) problem() error {
	switch {
	case c.rows == 0:
		return errors.New("there are no samples under the header")
	case c.unusable == c.rows:
		return errors.New("no row has a usable gyro and accelerometer reading: give them in rad/s and m/s², not in raw counts")
	case 2*c.late > c.rows:
		return fmt.Errorf(`most rows are over %v apart, too slow to follow: if t is not in seconds, name its unit, as in "t (ms)"`, slowestIMU)
	}
	return nil
}

func (c *fuseCount) warnings() []string {
	warnings := []string{}
	warn := func(rows int, what string) {
		if rows > 0 {
			warnings = append(warnings, fmt.Sprintf("%d of %d rows %s", rows, c.rows, what))
		}
	}
	warn(c.unusable, "have a missing or impossible reading, and repeat the estimate before")
	warn(c.repeated, "have the t of the row before, and repeat its estimate")
	warn(c.late, fmt.Sprintf("follow a gap of over %v, in which a turn may have been missed", slowestIMU))
	warn(c.fast, `turn faster than a gyro can measure: if it is not in rad/s, name its unit, as in "gx (deg/s)"`)
	if c.wantedMag && !c.sawMag {
		warn(c.rows, "lack one of mx, my and mz, so heading is relative to the start")
	}
	return warnings
}
