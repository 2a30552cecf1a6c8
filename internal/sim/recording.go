package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sort"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/recorder/imucsv"
	"github.com/cognet-robot/cognet/types/body"
)

// maxRows keeps a recording under 100 MB of memory.
const maxRows = 1_000_000

// recording is real motion for an emulated chip to feel, in the chip's axes.
type recording struct {
	rows     []recorded
	warnings []string // as cognet fuse gives them, after the path
}

type recorded struct {
	time time.Duration
	emulate.Motion
}

func loadRecording(path string, start time.Duration) (r recording, err error) {
	reader, err := imucsv.Open(context.Background(), path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return r, fmt.Errorf("the recording cannot be read: %w", err)
	} else if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	defer reader.Close()
	for err == nil {
		var row imucsv.Row
		switch row, err = reader.Read(); {
		case err != nil, !row.Usable():
		case len(r.rows) == maxRows:
			err = fmt.Errorf("it has more than %d rows: cut it shorter", maxRows)
		default:
			r.rows = append(r.rows, recorded{start + row.Time, emulate.Motion{Accel: row.Accel, Gyro: row.Gyro, Mag: row.Mag}})
		}
	}
	if !errors.Is(err, io.EOF) { // which comes only after a usable row
		return r, fmt.Errorf("%s: %w", path, err)
	}
	for _, warning := range reader.Warnings(true) {
		r.warnings = append(r.warnings, path+": "+warning)
	}
	return r, nil
}

// at interpolates between rows. After the last one the chip lies still.
func (r recording) at(t time.Duration) emulate.Motion {
	rows := r.rows
	i := sort.Search(len(rows), func(i int) bool { return rows[i].time > t })
	switch i {
	case 0:
		return rows[0].Motion
	case len(rows):
		return emulate.Motion{Accel: rows[i-1].Accel, Mag: rows[i-1].Mag}
	}
	a, b := rows[i-1], rows[i]
	share := float64(t-a.time) / float64(b.time-a.time)
	mix := func(u, v body.Vec3) body.Vec3 {
		return body.Vec3{X: u.X + (v.X-u.X)*share, Y: u.Y + (v.Y-u.Y)*share, Z: u.Z + (v.Z-u.Z)*share}
	}
	return emulate.Motion{Accel: mix(a.Accel, b.Accel), Gyro: mix(a.Gyro, b.Gyro), Mag: mix(a.Mag, b.Mag)}
}
