// Package durable makes a saved file outlast a power cut, which is how robots are often switched off.
package durable

import (
	"os"
	"path/filepath"
)

// SyncName puts a file's name on the disk. After a rename, it is not there until its folder is synced.
func SyncName(path string) {
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close() // not every file system can
	}
}
