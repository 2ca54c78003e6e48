package backup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// FileName is the name under which a backup is offered.
func (b Backup) FileName() string { return cmp.Or(b.ProjectID, "galley") + "-" + b.ID + ".zip" }

// WriteFile saves the backup that write produces, for its owner alone. The file
// appears only once it has been read back whole, and never in another's place.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) (*Archive, error) {
	if err := refuseExisting(path); err != nil {
		return nil, err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".galley-backup-")
	if err != nil {
		return nil, fault.New(fault.Validation, "cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	buffered := bufio.NewWriterSize(staged, 1<<20)
	if err = write(buffered); err == nil {
		err = cmp.Or(buffered.Flush(), staged.Sync())
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == staged.Name() {
		return nil, fault.New(fault.Unavailable, "%s was not written: %w", path, failure.Err)
	} else if err != nil {
		return nil, err
	}
	archive, err := OpenFile(staged)
	if err == nil {
		err = archive.Check(ctx)
	}
	if err = cmp.Or(err, staged.Close(), refuseExisting(path)); err != nil {
		return nil, err
	}
	return archive, os.Rename(staged.Name(), path)
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fault.New(fault.Validation, "%s exists, and a backup never replaces a file", path)
	}
	return nil
}

// OpenFile is Open for a file, which must stay open while the Archive is read.
func OpenFile(file *os.File) (*Archive, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return Open(file, info.Size())
}

// PutUpload keeps a backup for a job to restore, and returns its name.
func PutUpload(ctx context.Context, s *store.Store, zip []byte) (string, error) {
	name := sumOf(zip)
	return name, s.Put(ctx, UploadsFolder+name, zip)
}

// Upload returns a backup that PutUpload kept.
func Upload(ctx context.Context, s *store.Store, name string) ([]byte, error) {
	zip, err := s.Get(ctx, UploadsFolder+name)
	if errors.Is(err, store.ErrNotFound) {
		err = fault.New(fault.NotFound, "the uploaded backup has expired; send it again")
	}
	return zip, err
}
