package behaviors

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"

	"github.com/cognet-robot/cognet/internal/text/textfile"
)

const (
	stateFile = "behaviors.json"
	maxState  = 16 << 20 // bytes

	// saveGap spares an SD card from a rule that saves on every tick. It is also the wait before a retry.
	saveGap = time.Second
	// closeTimeout is how long a shutdown waits for the disk.
	closeTimeout = 3 * time.Second
)

// store keeps the behaviours' saved state in a file, which it writes off the tick.
type store struct {
	path    string
	log     *slog.Logger
	pending atomic.Pointer[[]byte] // the newest state that is not on disk
	wake    chan struct{}
	quit    chan struct{}
	done    chan struct{}
	failing bool
}

func newStore(dir string, log *slog.Logger) *store {
	return &store{
		path: filepath.Join(dir, stateFile), log: log,
		wake: make(chan struct{}, 1), quit: make(chan struct{}), done: make(chan struct{}),
	}
}

// load returns the file's content, or nil if there is none to use.
func (s *store) load() []byte {
	f, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(textfile.NewReader(io.LimitReader(f, maxState)))
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		s.setAside(err)
		return nil
	}
	return data
}

// setAside renames a file that cannot be used, so that the next save does not destroy it.
func (s *store) setAside(cause error) {
	aside := s.path + ".damaged"
	for n := 2; ; n++ {
		if _, err := os.Lstat(aside); err != nil {
			break
		}
		aside = fmt.Sprintf("%s.damaged-%d", s.path, n)
	}
	if err := os.Rename(s.path, aside); err != nil {
		s.log.Error("behaviours start afresh, and their unusable saved state could not be kept aside", "cause", cause, "error", err)
		return
	}
	s.log.Error("behaviours start afresh: their saved state is unusable, and was kept aside", "cause", cause, "file", aside)
}

// save is called on the tick.
func (s *store) save(data []byte) {
	s.pending.Store(&data)
	s.notify()
}

func (s *store) notify() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *store) start() {
	go func() {
		defer close(s.done)
		defer s.flush()
		for {
			select {
			case <-s.quit:
				return
			case <-s.wake:
				s.flush()
			}
			select {
			case <-s.quit:
				return
			case <-time.After(saveGap):
			}
		}
	}()
}

func (s *store) flush() {
	data := s.pending.Load()
	if data == nil {
		return
	}
	err := renameio.WriteFile(s.path, *data, 0o640)
	if err == nil {
		s.pending.CompareAndSwap(data, nil)
	} else {
		s.notify() // to try again
	}
	if err != nil && !s.failing {
		s.log.Error("the behaviours' state was not saved: free some room in state_dir, or make it writable", "error", err)
	}
	s.failing = err != nil
}

func (s *store) stop() {
	close(s.quit)
	select {
	case <-s.done:
	case <-time.After(closeTimeout):
		s.log.Error("the behaviours' state was not saved: the disk does not answer")
	}
}
