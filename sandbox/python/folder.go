package python

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// claimFolder makes a private folder, and locks it for the life of this process.
// It removes those that killed processes left, which may hold a plugin's notes.
func claimFolder(parent string) (string, *os.File, error) {
	const pattern = "galley-python-*"
	parent, err := filepath.Abs(cmp.Or(parent, os.TempDir()))
	if err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", nil, err
	}
	others, _ := fs.Glob(os.DirFS(parent), pattern) // The pattern is valid.
	for _, name := range others {
		other := filepath.Join(parent, name)
		// A new folder may be about to be locked.
		if info, err := os.Lstat(other); err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		if lock, err := lockFolder(other); err == nil {
			removeFolder(other)
			_ = lock.Close()
		}
	}
	folder, err := os.MkdirTemp(parent, pattern)
	if err != nil {
		return "", nil, err
	}
	lock, err := lockFolder(folder)
	if err != nil {
		removeFolder(folder)
	}
	return folder, lock, err
}

// removeFolder also removes folders that a plugin made without permissions. What
// it cannot remove is left for a later claimFolder.
func removeFolder(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}
