package sim

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sort"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/recorder/imucsv"
	"github.com/cognet-robot/cognet/types/body"
)

// maxRows keeps a recording under 100 MB of memory.
const maxRows = 1_000_000

// recording is real motion for an emulated chip to feel, in the chip's axes.
type recording []recorded

type recorded struct {
	time time.Duration
	emulate.Motion
}

func loadRecording(path string, start time.Duration) (recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the recording cannot be read: %w", err)
	}
	defer file.Close()
	var rows recording
	reader, err := imucsv.NewReader(file)
	for err == nil {
		var row imucsv.Row
		row, err = reader.Read()
		switch a, g := row.Accel, row.Gyro; {
		case err != nil, math.IsNaN(a.X + a.Y + a.Z + g.X + g.Y + g.Z):
		case len(rows) == maxRows:
			err = fmt.Errorf("it has more than %d rows: cut it shorter", maxRows)
		default:
			rows = append(rows, recorded{start + row.Time, emulate.Motion{Accel: a, Gyro: g, Mag: row.Mag}})
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no complete row: give a recording with samples in it", path)
	}
	return rows, nil
}

// at interpolates between rows. After the last one the chip lies still.
func (r recording) at(t time.Duration) emulate.Motion {
	i := sort.Search(len(r), func(i int) bool { return r[i].time > t })
	switch i {
	case 0:
		return r[0].Motion
	case len(r):
		return emulate.Motion{Accel: r[i-1].Accel, Mag: r[i-1].Mag}
	}
	a, b := r[i-1], r[i]
	share := float64(t-a.time) / float64(b.time-a.time)
	mix := func(u, v body.Vec3) body.Vec3 {
		return body.Vec3{X: u.X + (v.X-u.X)*share, Y: u.Y + (v.Y-u.Y)*share, Z: u.Z + (v.Z-u.Z)*share}
	}
	return emulate.Motion{Accel: mix(a.Accel, b.Accel), Gyro: mix(a.Gyro, b.Gyro), Mag: mix(a.Mag, b.Mag)}
}
