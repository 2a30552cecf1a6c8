package imucsv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const maxFiles = 100

var logName = regexp.MustCompile(`(?i)^([^.].*)\.(csv|tsv|txt)(\.gz)?$`)

// Open reads a log that is one file, several that each hold some of its sensors, or a
// folder of those. The end of ctx ends a blocked read. Errors name a file only where
// there are several, and if the log cannot be opened they are an *fs.PathError.
func Open(ctx context.Context, paths ...string) (_ *Reader, err error) {
	r := &Reader{}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	inFolder, err := logsIn(paths)
	if err != nil {
		return nil, err
	}
	if inFolder != nil {
		paths = inFolder
	}
	if len(paths) > maxFiles {
		return nil, fmt.Errorf("%d files are more than the limit of %d: name those of one recording", len(paths), maxFiles)
	}
	var files []*table
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		keep := context.AfterFunc(ctx, func() { _ = file.Close() })
		r.close = append(r.close, func() {
			keep()
			_ = file.Close() // it was only read
		})
		f := &table{title: logName.ReplaceAllString(filepath.Base(path), "$1")}
		if len(paths) > 1 || inFolder != nil {
			f.label = filepath.Base(path) + ": "
		}
		if err := f.readHeader(file); err == nil {
			files = append(files, f)
		} else if inFolder == nil || !errors.Is(err, errNoHeader) { // a folder also holds other sensors, and notes
			return nil, fmt.Errorf("%s%w", f.label, err)
		}
	}
	if err := r.start(files); err != nil {
		return nil, err
	}
	return r, nil
}

// logsIn lists a folder's logs. It returns nil unless paths is one folder.
func logsIn(paths []string) (logs []string, err error) {
	if info, err := os.Stat(paths[0]); err != nil || len(paths) > 1 || !info.IsDir() {
		return nil, err
	}
	entries, err := os.ReadDir(paths[0])
	for _, entry := range entries {
		if logName.MatchString(entry.Name()) && !entry.IsDir() {
			logs = append(logs, filepath.Join(paths[0], entry.Name()))
		}
	}
	if err == nil && logs == nil {
		err = errors.New("the folder has no .csv, .tsv or .txt file: name the log itself")
	}
	return logs, err
}

// Close closes the files that Open has opened.
func (r *Reader) Close() {
	for _, closeFile := range r.close {
		closeFile()
	}
}

// choose takes each sensor from the file that names it most plainly.
func (r *Reader) choose(files []*table) error {
	r.tables = map[int]*table{}
	for _, sensor := range sensors {
		rank := func(f *table) int { return f.header.headings[sensor].rank }
		having := slices.DeleteFunc(slices.Clone(files), func(f *table) bool { return !f.header.has(sensor) })
		slices.SortStableFunc(having, func(a, b *table) int { return rank(a) - rank(b) })
		switch {
		case len(having) == 0 && sensor == mx:
			continue
		case len(having) == 0:
			return fmt.Errorf("no column is named %s: if the logger saves each sensor in a file of its own, give their folder; if not, %s", names[sensor], headerAdvice)
		case len(having) > 1 && rank(having[0]) == rank(having[1]):
			return fmt.Errorf("%s and %s both have %s: give the files of one recording, each sensor once",
				strings.TrimSuffix(having[0].label, ": "), strings.TrimSuffix(having[1].label, ": "), names[sensor])
		}
		f := having[0]
		if err := r.use(f, sensor); err != nil {
			return fmt.Errorf("%s%w", f.label, err)
		}
	}
	return nil
}

func (r *Reader) use(f *table, sensor int) error {
	inUse := f == r.tables[gx] || f == r.tables[ax]
	r.tables[sensor] = f
	switch {
	case f == r.tables[gx]:
	case inUse:
		r.followers[0].sensors = append(r.followers[0].sensors, sensor)
	default:
		r.followers = append(r.followers, &joinedFile{table: f, sensors: []int{sensor}})
	}
	if inUse {
		return nil
	}
	return f.prepare()
}

// joinedFile is a file whose readings are added to the rows of the gyro's.
type joinedFile struct {
	table      *table
	sensors    []int
	now, next  sample
	begun, end bool
}

// merged returns the gyro's next row, with the newest readings of the other files.
func (r *Reader) merged() (sample, error) {
	v, err := r.tables[gx].read()
	for _, f := range r.followers {
		if err == nil {
			err = f.addTo(&v)
		}
	}
	return v, err
}

func (f *joinedFile) addTo(v *sample) error {
	fresh := false
	for !f.end && (!f.begun || f.next[t] <= v[t]) {
		next, err := f.table.read()
		if f.end = errors.Is(err, io.EOF); err != nil && !f.end {
			return err
		}
		if !f.begun && f.end {
			return errors.New(f.table.label + errNoSamples.Error())
		}
		if !f.begun {
			f.next = next // the first reading also serves the rows just before it
		}
		f.now, f.next, f.begun, fresh = f.next, next, true, true
	}
	near := math.Abs(v[t]-f.now[t]) <= slowestIMU.Seconds()
	for _, sensor := range f.sensors {
		if v.take(&f.now, sensor); !near || sensor == mx && !fresh {
			v[sensor], v[sensor+1], v[sensor+2] = math.NaN(), math.NaN(), math.NaN()
		}
	}
	return nil
}
