package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
)

// This file measures what a recording costs a card. Each run is recorded as it is by default, with fewer syncs, and
// with record.every_write, which gives each write a message as format 1 did.
//
// The file is its size when closed, index included. The kernel's figure is write_bytes of /proc/self/io: the
// whole pages that go to the disk, with any that a sync left half full and the next wrote again. The syncs are real, and come
// when the recorder asks for them. The file system's journal is in neither figure.

const cardRun = 2 * time.Minute

// written is in bytes a second.
type written struct{ file, kernel float64 }

func measureCard() (rows []report.Row, err error) {
	for _, c := range []struct {
		doing, unit string
		parked      bool
		scale       float64 // from bytes a second to the unit
		target      float64
	}{
		{"parked", "GB a day", true, 86400 / 1e9, 3},
		{"driving", "MB an hour", false, 3600 / 1e6, 150},
	} {
		ours, oursErr := measureWrites(c.parked)
		every, everyErr := measureWrites(c.parked, "record.every_write=true")
		seldom, seldomErr := measureWrites(c.parked, "record.sync=10s")
		if err := errors.Join(oursErr, everyErr, seldomErr); err != nil {
			return rows, err
		}
		row := func(what string, ours float64, baseline string, other float64) report.Row {
			return report.Row{
				Work: fmt.Sprintf("The stock rover with its IMU, %s: %s", c.doing, what),
				Ours: fmt.Sprintf("%.0f bytes a tick", ours*tick.Seconds()), Baseline: fmt.Sprintf("%s: %.3g %s", baseline, other*c.scale, c.unit),
				Result: fmt.Sprintf("%.3g %s", ours*c.scale, c.unit), Target: fmt.Sprintf("at most %g", c.target), Met: ours*c.scale <= c.target,
			}
		}
		rows = append(rows,
			row("the file", ours.file, "with `every_write`", every.file),
			row("what the kernel writes of it", ours.kernel, "with `every_write`", every.kernel),
			row("the same with `sync: 10s`", seldom.kernel, "by default", ours.kernel))
	}
	return rows, nil
}

func measureWrites(parked bool, settings ...string) (written, error) {
	dir, err := os.MkdirTemp("", "bench-card")
	if err != nil {
		return written{}, err
	}
	defer os.RemoveAll(dir)
	before, beforeErr := writeBytes()
	synced := func(file io.Writer) io.Writer { return file } // on a virtual clock, only what Disk returns is synced
	file, err := record(dir, run{duration: cardRun, parked: parked, settings: settings, disk: synced})
	after, afterErr := writeBytes()
	if err = errors.Join(beforeErr, err, afterErr); err != nil {
		return written{}, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return written{}, err
	}
	if after-before < info.Size() {
		return written{}, fmt.Errorf("the kernel counts no writes to %s: set TMPDIR to a folder on a disk", dir)
	}
	return written{float64(info.Size()) / cardRun.Seconds(), float64(after-before) / cardRun.Seconds()}, replay(file, nil)
}

var writeBytesLine = regexp.MustCompile(`(?m)^write_bytes: (\d+)$`)

func writeBytes() (int64, error) {
	counts, err := os.ReadFile("/proc/self/io")
	line := writeBytesLine.FindSubmatch(counts)
	if line == nil {
		return 0, errors.Join(errors.New("this kernel does not count a process's writes in /proc/self/io"), err)
	}
	return strconv.ParseInt(string(line[1]), 10, 64)
}
