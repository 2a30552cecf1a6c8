package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
)

// Repaired is what Repair wrote.
type Repaired struct {
	Path     string `json:"path"`
	Ticks    uint64 `json:"ticks"`
	LastTick uint64 `json:"lastTick"`
	Damage   string `json:"damage,omitempty"` // what was wrong with the original
}

// Repair copies the good part of a recording into a new file with an index.
// It never replaces a file.
func Repair(from, to string) (Repaired, error) {
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	if errors.Is(err, fs.ErrExist) {
		return Repaired{}, fmt.Errorf("%s exists already: delete it, or give the copy another name", to)
	} else if err != nil {
		return Repaired{}, err
	}
	repaired, err := repair(from, out)
	if err = errors.Join(err, out.Sync(), out.Close()); err != nil {
		return Repaired{}, errors.Join(err, os.Remove(to))
	}
	repaired.Path = filepath.Clean(to)
	return repaired, nil
}

func repair(from string, out io.Writer) (repaired Repaired, err error) {
	c := &copier{out: out}
	r, err := open(from, c)
	if err != nil {
		return repaired, err
	}
	defer r.Close()
	for e := range r.Events() {
		repaired.LastTick = e.Tick.Number
		if e.Kind == Ticked {
			repaired.Ticks++
		}
	}
	if damage := r.Damage(); damage != nil {
		repaired.Damage = damage.Error()
	}
	return repaired, c.file.Close()
}

// copier writes the messages that a Reader accepts, in the same chunks.
type copier struct {
	out  io.Writer
	file *mcap.Writer
	mark *mcap.Message // the first chunk's, which comes before the header that starts the file
}

func (c *copier) copy(m mcap.Message, kind Kind) {
	switch {
	case c.file == nil && kind == chunkKind:
		m.Data = append([]byte(nil), m.Data...)
		c.mark = &m
		return
	case c.file == nil:
		var header Header
		_ = json.Unmarshal(m.Data, &header) // the Reader refuses a bad one
		c.file = startFile(c.out, header)
		if c.mark != nil {
			c.file.Write(*c.mark)
		}
	case kind == chunkKind:
		_ = c.file.Flush() // Close reports the same error
	}
	c.file.Write(m)
}
