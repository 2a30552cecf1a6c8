package stored

import (
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// writingLock covers one byte that no recording reaches. A lock on the whole file would
// keep readers out on an SMB share, where locks are mandatory.
func writingLock() *unix.Flock_t {
	return &unix.Flock_t{Type: unix.F_WRLCK, Start: math.MaxInt64 - 1, Len: 1}
}

// MarkWriting lets readers tell that a recording is unfinished rather than damaged. The mark
// is a lock, so it ends when the file is closed or its process dies.
func MarkWriting(file *os.File) {
	_ = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, writingLock()) // without it, a reader only words its note less well
}

// BeingWritten reports whether a recorder has the file open. It takes no lock, so it cannot hinder one.
func BeingWritten(file *os.File) bool {
	lock := writingLock()
	return unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, lock) == nil && lock.Type != unix.F_UNLCK
}
