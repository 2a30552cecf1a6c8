package stored

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheMarkOfWritingLocksNoDataAndEndsWithTheFile(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	writer, err := os.Create(filepath.Join(t.TempDir(), "run.mcap"))
	must(err)
	reader, err := os.Open(writer.Name())
	must(err)
	defer reader.Close()
	must(unix.Flock(int(reader.Fd()), unix.LOCK_SH)) // as a backup program may

	MarkWriting(writer)
	if !BeingWritten(reader) {
		t.Error("the mark is not seen")
	}
	data := unix.Flock_t{Type: unix.F_RDLCK, Len: 1 << 50}
	if err := unix.FcntlFlock(reader.Fd(), unix.F_OFD_SETLK, &data); err != nil {
		t.Errorf("the data is locked: %v", err)
	}

	child := exec.Command("cat")
	input, err := child.StdinPipe()
	must(err)
	output, err := child.StdoutPipe()
	must(err)
	must(child.Start())
	_, err = input.Write([]byte{0})
	must(err)
	_, err = output.Read(make([]byte, 1)) // by its echo, the child has closed all that it does not inherit
	must(err)
	must(writer.Close())
	if BeingWritten(reader) {
		t.Error("the mark outlasts the file while a child process runs")
	}
	must(input.Close())
	must(child.Wait())
}
