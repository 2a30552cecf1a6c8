package stored

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

var began = time.Date(2026, 3, 14, 9, 15, 0, 0, time.UTC)

func TestOnlyTheRobotsOwnPlainFilesAreListedAndOpened(t *testing.T) {
	dir := t.TempDir()
	own := []File{
		{"rover_999999_20260314T091500Z.sim.mcap", 999999, began, 3, true, 0},
		{"rover_1000000_20260314T091500Z.mcap", 1000000, began, 3, false, 0},
	}
	link, pipe, folder := Name("rover", 3, began, false), Name("rover", 4, began, false), Name("rover", 5, began, false)
	others := []string{Name("arm", 1, began, false), Name("rover_2", 1, began, false), "token", filepath.Join(folder, own[0].Name)}
	err := errors.Join(os.Mkdir(filepath.Join(dir, folder), 0o700), os.Symlink("token", filepath.Join(dir, link)), syscall.Mkfifo(filepath.Join(dir, pipe), 0o600))
	for _, name := range append(others, own[0].Name, own[1].Name) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte("abc"), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := List(dir, "rover"); err != nil || !slices.Equal(got, own) {
		t.Errorf("listed %v, %v", got, err)
	}
	for _, name := range append(others, link, pipe, folder, "./"+own[0].Name, own[0].Name+"\n", "") {
		if _, _, err := Open(dir, "rover", name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("opening %q: %v", name, err)
		}
	}
	file, info, err := Open(dir, "rover", own[0].Name)
	if err != nil || info.Size() != 3 || file.Close() != nil {
		t.Errorf("opening its own: %v, %v", info, err)
	}
}

func FuzzANameOfOursStaysInItsFolder(f *testing.F) {
	f.Add("rover", Name("rover", 12, began, true))
	f.Add("../a", "../a_000001_20260314T091500Z.mcap")
	f.Fuzz(func(t *testing.T, robot, name string) {
		if _, ours := parse(robot, name); ours && filepath.Base(name) != name {
			t.Errorf("%q is taken for a file of %q", name, robot)
		}
		if file, ours := parse(robot, Name(robot, 7, began, true)); !ours || file.Serial != 7 || !file.Began.Equal(began) || !file.Simulated {
			t.Errorf("a name of %q reads back as %v", robot, file)
		}
	})
}
