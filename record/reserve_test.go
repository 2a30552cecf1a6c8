package record

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/stored"
)

// crashed leaves a file open after one write to a disk with so much more than MinFree,
// and returns its folder and the bytes that it holds beyond its end.
func crashed(t *testing.T, room Size) (*folder, Size) {
	config := Config{Dir: t.TempDir(), Budget: gigabyte, MinFree: gigabyte}
	free := func(string) (Size, error) { return config.MinFree + room, nil }
	d := newDisk(clock.NewReal(), folder{Config: config, robot: "rover", free: free}, nil, nil)
	f := d.newFile(time.Unix(0, 0), 0)
	if err := d.write(f, make([]byte, 100)); err != nil {
		t.Fatal(err)
	}
	defer f.handle.Close()
	files, err := stored.List(config.Dir, "rover")
	if err != nil || len(files) != 1 || files[0].Size != 100 {
		t.Fatalf("the folder holds %v: %v", files, err)
	}
	return &d.folder, Size(files[0].Spare)
}

func TestTheBlocksThatACrashLeavesCountAgainstTheBudget(t *testing.T) {
	f, spare := crashed(t, gigabyte)
	if spare < reserveAhead {
		t.Fatalf("%v are reserved, want %v: can the temporary folder's file system allocate ahead?", spare, reserveAhead)
	}
	f.Budget = reserveAhead / 2
	if _, err := f.list(); err != nil || f.makeRoom(0, 0) != nil || len(f.closed) > 0 {
		t.Errorf("a budget of %v keeps %v: %v", f.Budget, f.closed, err)
	}
}

func TestNothingIsReservedOnANearlyFullDisk(t *testing.T) {
	if _, spare := crashed(t, reserveAhead+blockSize); spare > 0 {
		t.Errorf("%v are reserved", spare)
	}
}
