package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Config is the record section of a robot's config file.
type Config struct {
	Enabled  bool          `yaml:"enabled" doc:"Whether runs are recorded."`
	Dir      string        `yaml:"dir" path:"true" doc:"The folder for recordings, if not recordings/ under state_dir."`
	FileSize Size          `yaml:"file_size" doc:"A new file is started when the current one reaches this size."`
	FileAge  time.Duration `yaml:"file_age" doc:"A new file is started when the current one covers this long, and when the time of day is set."`
	Budget   Size          `yaml:"budget" doc:"The oldest recordings are deleted to keep the total under this size. A crash can leave up to 512 KiB more at the end of a file, which counts."`
	MinFree  Size          `yaml:"min_free" doc:"The oldest recordings are deleted to keep this much of the disk free. If deleting them all would not be enough, they stay and recording pauses."`
	Full     []string      `yaml:"full" doc:"Components whose large arrays are recorded in full instead of as digests, with a message for every write."`
	Previews time.Duration `yaml:"previews" doc:"How often each camera's preview is kept as a picture; 0s keeps none."`
	Video    []string      `yaml:"video" doc:"Cameras of which every frame is recorded, as a JPEG that decodes to the pixels that the systems saw."`

	Sync       time.Duration `yaml:"sync" doc:"How often the file is synced, 500ms to 1m, and so how much of it a power cut can lose. A longer time wears a card less."`
	EveryWrite bool          `yaml:"every_write" doc:"Whether every write has a message on its topic for other MCAP tools, even one that repeats the last. Files are then over twice as large."`
}

const (
	smallestFile = 64 * kilobyte
	longestSync  = time.Minute
)

// SetDefaults turns recording on, with limits that suit a small SD card.
func (c *Config) SetDefaults() {
	*c = Config{
		Enabled:  true,
		FileSize: 64 * megabyte,
		FileAge:  10 * time.Minute,
		Budget:   2 * gigabyte,
		MinFree:  200 * megabyte,
		Previews: time.Second,
		Sync:     chunkAge,
	}
}

// Check reports each setting that cannot work.
func (c *Config) Check(report func(key, problem string)) {
	if c.FileSize < smallestFile {
		report("file_size", fmt.Sprintf("%v leaves no room after the snapshot that opens each file: use %v or more", c.FileSize, smallestFile))
	}
	if c.FileAge < time.Second {
		report("file_age", fmt.Sprintf("%v would make a flood of files: use 1s or more", c.FileAge))
	}
	if c.Budget/2 < c.FileSize {
		report("budget", fmt.Sprintf("%v does not hold two files of %v: raise budget or lower file_size", c.Budget, c.FileSize))
	}
	if c.Sync != 0 && (c.Sync < chunkAge || c.Sync > longestSync) { // zero is a Config made without SetDefaults
		report("sync", fmt.Sprintf("%v is out of range: use %v to %v", c.Sync, chunkAge, longestSync))
	}
	if c.Previews < 0 {
		report("previews", fmt.Sprintf("%v is negative: use a period such as 1s, or 0s for no pictures", c.Previews))
	}
}

// Size is a number of bytes, written with a unit: 500MB, 2GB, 64MiB.
type Size int64

const (
	kilobyte Size = 1000
	megabyte      = 1000 * kilobyte
	gigabyte      = 1000 * megabyte
	terabyte      = 1000 * gigabyte
)

// sizeUnits has B last, because the other names end in it.
var sizeUnits = []struct {
	name string
	size Size
}{
	{"TB", terabyte}, {"GB", gigabyte}, {"MB", megabyte}, {"kB", kilobyte},
	{"TiB", 1 << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"B", 1},
}

// UnmarshalText reads a number and a unit, in any letter case. Only 0 needs no unit.
func (s *Size) UnmarshalText(text []byte) error {
	written := strings.ToLower(strings.TrimSpace(string(text)))
	if written == "0" {
		*s = 0
		return nil
	}
	for _, unit := range sizeUnits {
		number, found := strings.CutSuffix(written, strings.ToLower(unit.name))
		if !found {
			continue
		}
		count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if size := math.Round(count * float64(unit.size)); err == nil && size >= 0 && size < 1<<62 {
			*s = Size(size)
			return nil
		}
	}
	return fmt.Errorf("%q is not a size: write a number and a unit, such as 500MB or 2GB", text)
}

// MarshalText writes the size exactly, in the first unit that divides it.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Size) String() string {
	for _, unit := range sizeUnits {
		if s != 0 && s%unit.size == 0 {
			return fmt.Sprintf("%d%s", s/unit.size, unit.name)
		}
	}
	return "0B"
}
