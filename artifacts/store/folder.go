package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/galley/galley/artifacts/fault"
)

// stagingFolder holds objects until they are whole.
const stagingFolder = ".staging"

// finderFile appears in any folder that macOS has shown.
const finderFile = ".DS_Store"

// Folder is a Backend on a local file system that has hard links. Only its
// owner can read it. Several processes may share one.
type Folder struct {
	root    string
	mkdirMu sync.Mutex
}

// OpenFolder creates root if need be, and sweeps what crashed writers left.
func OpenFolder(root string) (*Folder, error) {
	staging := filepath.Join(root, stagingFolder)
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return nil, diskFault(err)
	}
	leftovers, err := os.ReadDir(staging)
	for _, leftover := range leftovers {
		if info, err := leftover.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(staging, leftover.Name())) // Tried again at the next start.
		}
	}
	return &Folder{root: filepath.Clean(root)}, diskFault(err)
}

// Get implements Backend.
func (f *Folder) Get(_ context.Context, key string) ([]byte, error) {
	data, err := os.ReadFile(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	return data, diskFault(err)
}

// Put implements Backend.
func (f *Folder) Put(_ context.Context, key string, data []byte) error {
	return diskFault(f.write(key, data, os.Rename))
}

// Create implements Backend.
func (f *Folder) Create(_ context.Context, key string, data []byte) error {
	err := f.write(key, data, os.Link)
	if errors.Is(err, fs.ErrExist) {
		return ErrExists
	}
	return diskFault(err)
}

// Delete implements Backend. Directories that it empties go too.
func (f *Folder) Delete(_ context.Context, key string) error {
	path := f.path(key)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return diskFault(err)
	}
	f.mkdirMu.Lock()
	defer f.mkdirMu.Unlock()
	for range strings.Count(key, "/") {
		if path = filepath.Dir(path); syscall.Rmdir(path) != nil {
			break
		}
	}
	return nil
}

// List implements Backend.
func (f *Folder) List(_ context.Context, folder string) ([]Object, error) {
	var found []Object
	err := filepath.WalkDir(f.path(folder), func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == stagingFolder:
			return filepath.SkipDir
		case !entry.IsDir() && entry.Name() != finderFile:
			found = append(found, Object{f.key(path), info.Size(), info.ModTime()})
		}
		return nil
	})
	slices.SortFunc(found, sortsBefore)
	return found, diskFault(err)
}

// Children implements Backend.
func (f *Folder) Children(_ context.Context, folder string) ([]string, error) {
	entries, err := os.ReadDir(f.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var keys []string
	for _, entry := range entries {
		if key := f.key(filepath.Join(f.path(folder), entry.Name())); entry.IsDir() && key != stagingFolder {
			keys = append(keys, key+"/")
		} else if !entry.IsDir() && entry.Name() != finderFile {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, diskFault(err)
}

// write makes the bytes durable under a temporary name before publish gives
// them their own, so that a crash never leaves half an object.
func (f *Folder) write(key string, data []byte, publish func(from, to string) error) error {
	staged, err := os.CreateTemp(filepath.Join(f.root, stagingFolder), "")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if _, err = staged.Write(data); err == nil {
		err = staged.Sync()
	}
	if err := errors.Join(err, staged.Close()); err != nil {
		return err
	}
	path := f.path(key)
	for range 100 { // Another process's Delete may remove the directory while it is empty.
		f.mkdirMu.Lock()
		if err = makeDurableDir(filepath.Dir(path)); err == nil {
			err = publish(staged.Name(), path)
		}
		f.mkdirMu.Unlock()
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := syncDir(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// path writes a capital as "!" and its small letter, so that keys which differ
// in case stay apart on file systems that ignore it.
func (f *Folder) path(key string) string {
	var name strings.Builder
	for _, c := range []byte(key) {
		if 'A' <= c && c <= 'Z' {
			name.WriteByte('!')
			c += 'a' - 'A'
		}
		name.WriteByte(c)
	}
	return filepath.Join(f.root, filepath.FromSlash(name.String()))
}

func (f *Folder) key(path string) string {
	pieces := strings.Split(filepath.ToSlash(path[len(f.root)+1:]), "!")
	for i, piece := range pieces[1:] {
		if piece != "" {
			pieces[i+1] = strings.ToUpper(piece[:1]) + piece[1:]
		}
	}
	return strings.Join(pieces, "")
}

func makeDurableDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if err := makeDurableDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" { // It cannot flush a directory.
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func diskFault(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fault.New(fault.Unavailable, "the store's disk is full; free some space and try again: %w", err)
	default:
		return fault.New(fault.Unavailable, "the store's folder cannot be used: %w", err)
	}
}
