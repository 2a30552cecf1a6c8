package record

import "golang.org/x/sys/unix"

// reserveAhead is how much of the disk an open file takes beyond its end. A sync that finds its
// blocks allocated has no bitmaps to put in the journal, which on ext4 saves about 9 kB each time.
const reserveAhead Size = 512 << 10

// reserve has blocks allocated up to a size and beyond, without making the file longer.
// Where the file system cannot, they are allocated as it is written.
func (f *file) reserve(size Size) {
	if size > f.reserved {
		f.reserved = size + reserveAhead
		_ = unix.Fallocate(int(f.handle.Fd()), unix.FALLOC_FL_KEEP_SIZE, int64(f.size), int64(f.reserved-f.size))
	}
}

// release gives back the blocks beyond the file's end. Failing that, they go when it is deleted.
func (f *file) release() {
	if f.reserved == 0 {
		return
	}
	if info, err := f.handle.Stat(); err == nil {
		_ = f.handle.Truncate(info.Size())
	}
}
