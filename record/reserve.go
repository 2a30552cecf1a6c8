package record

import "golang.org/x/sys/unix"

// reserveAhead is how much of the disk an open file takes beyond its end. A sync that finds its
// blocks allocated has no bitmaps to put in the journal, which on ext4 saves about 9 kB each time.
const reserveAhead Size = 512 << 10

// reserve has blocks allocated up to a size and beyond, without making the file longer.
// Near MinFree it takes none, since that would end the file before its time.
// There, and on a file system that cannot, they are allocated as the file is written.
func (f *file) reserve(size Size) {
	if size <= f.reserved {
		return
	}
	f.reserved = size + reserveAhead
	folder := &f.disk.folder
	if free, err := folder.free(folder.Dir); err == nil && free-(f.reserved-f.size) > folder.MinFree+reserveAhead {
		_ = unix.Fallocate(int(f.handle.Fd()), unix.FALLOC_FL_KEEP_SIZE, int64(f.size), int64(f.reserved-f.size))
	}
}

// release gives back the blocks beyond the file's end. Failing that, as after a crash,
// they count against the budget until it is deleted.
func (f *file) release() {
	if f.reserved == 0 {
		return
	}
	if info, err := f.handle.Stat(); err == nil {
		_ = f.handle.Truncate(info.Size())
	}
}
