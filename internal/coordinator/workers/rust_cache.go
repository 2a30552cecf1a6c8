package workers

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
)

const (
	programsFolder  = "programs" // each program, and a list of its sources
	librariesFolder = "libraries"
	cargoFolder     = "cargo"

	keptPrograms  = 128
	keptLibraries = 16
	lockInterval  = 100 * time.Millisecond
)

// buildCache is the folder that holds what Rust's compiler made. Things are found by the
// contents of their sources, and never by their dates or by where the project is. So a run, a
// check, a scenario and a replay share one build, and so does a project that was copied or rolled back.
type buildCache string

// openBuildCache takes the user's cache, or a folder in scratch if that cannot be written.
func openBuildCache(scratch string) (buildCache, error) {
	folder, err := os.UserCacheDir()
	if err == nil {
		folder = filepath.Join(folder, "cognet", "rust")
		err = makeWritable(folder)
	}
	if err != nil && scratch != "" {
		if folder, err = filepath.Abs(filepath.Join(scratch, "built")); err == nil {
			err = makeWritable(folder)
		}
	}
	if err != nil {
		return "", fmt.Errorf("there is nowhere to build Rust systems: set XDG_CACHE_HOME to a folder that this user may write to (%w)", err)
	}
	return buildCache(folder), nil
}

func makeWritable(folder string) error {
	if err := os.MkdirAll(filepath.Join(folder, programsFolder), 0o700); err != nil {
		return err
	}
	return unix.Access(folder, unix.W_OK)
}

func (c buildCache) path(parts ...string) string {
	return filepath.Join(string(c), filepath.Join(parts...))
}

// lock waits until no other build uses the cache, in this process or another.
func (c buildCache) lock(ctx context.Context, log *slog.Logger) (unlock func(), err error) {
	file, err := os.OpenFile(c.path("lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for first := true; ; first = false {
		// Any other error is that of a file system without locks.
		if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
			return func() { file.Close() }, nil
		}
		if first {
			log.Info("waiting for another build to end")
		}
		select {
		case <-ctx.Done():
			file.Close()
			return nil, fmt.Errorf("its build was interrupted: %w", ctx.Err())
		case <-time.After(lockInterval):
		}
	}
}

// emptyFolder is for whoever has the lock.
func (c buildCache) emptyFolder(name string) (string, error) {
	return c.path(name), errors.Join(os.RemoveAll(c.path(name)), os.Mkdir(c.path(name), 0o700))
}

// find returns the program of a key, if the sources that its last build read are still the same.
func (c buildCache) find(key string, locate func(string) string) (program string, found bool) {
	list := c.path(programsFolder, key+".sources")
	sources, err := os.ReadFile(list)
	if err != nil {
		return "", false
	}
	contents, err := digestFiles(locate, strings.Split(string(sources), "\n"))
	program = c.path(programsFolder, digest(key, contents))
	return program, err == nil && touch(program) && touch(list)
}

// made is a program that has just been compiled.
type made struct {
	program         string
	sources         []string
	hasOtherSources bool
	began           time.Time
}

// keep moves a program into the cache. One whose sources are unknown, cannot be read or were
// changed while the compiler ran, gets a name that find never asks for.
func (c buildCache) keep(key string, m made, locate func(string) string) (string, error) {
	contents, err := digestFiles(locate, m.sources)
	changedMeanwhile := func(source string) bool {
		path := locate(source)
		var status unix.Stat_t
		err := unix.Stat(path, &status)
		changed := time.Unix(status.Ctim.Unix()) // which, unlike its date, no copy or rename keeps
		return err != nil || changed.After(m.began) && changed.Before(time.Now()) && !strings.HasPrefix(path, string(c))
	}
	if err != nil || m.hasOtherSources || slices.ContainsFunc(m.sources, changedMeanwhile) {
		contents = rand.Text()
	}
	c.prune(programsFolder, 2*keptPrograms)
	c.prune(librariesFolder, keptLibraries)
	program := c.path(programsFolder, digest(key, contents))
	return program, errors.Join(
		moveWhole(m.program, program),
		renameio.WriteFile(c.path(programsFolder, key+".sources"), []byte(strings.Join(m.sources, "\n")), 0o600),
	)
}

// prune removes all but the most recently used things in a folder. What it cannot remove only takes room.
func (c buildCache) prune(folder string, kept int) {
	entries, _ := os.ReadDir(c.path(folder))
	used := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			used[entry.Name()] = info.ModTime()
		}
	}
	newestFirst := slices.SortedFunc(maps.Keys(used), func(a, b string) int { return used[b].Compare(used[a]) })
	for _, name := range newestFirst[min(kept, len(used)):] {
		_ = os.RemoveAll(c.path(folder, name))
	}
}

// touch marks a file as used, and reports whether it is there.
func touch(path string) bool {
	_ = os.Chtimes(path, time.Time{}, time.Now()) // it is then only pruned sooner
	_, err := os.Stat(path)
	return err == nil
}

// moveWhole renames a file once it is on the disk, so that a power cut leaves no part of it under the new name.
func moveWhole(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

func digestFiles(locate func(string) string, names []string) (string, error) {
	var parts []string
	for _, name := range names {
		content, err := os.ReadFile(locate(name))
		if err != nil {
			return "", err
		}
		parts = append(parts, name, digest(string(content)))
		if strings.Contains(string(content), "CARGO_MANIFEST_DIR") { // its program knows where it was built
			parts = append(parts, locate(name))
		}
	}
	return digest(parts...), nil
}

func digestCrates(files codegen.Files) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, string(files[name]))
	}
	return digest(parts...)
}
