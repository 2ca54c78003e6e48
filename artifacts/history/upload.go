package history

import (
	"context"
	"errors"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// PutUpload keeps a file for a job to read, and returns its SHA-256. Uploads
// lie outside the log, and retention expires them by age.
func (p *Project) PutUpload(ctx context.Context, content []byte) (string, error) {
	hash := hashOf(content)
	return hash, p.projects.store.Put(ctx, p.uploadKey(hash), content)
}

// Upload returns a file that PutUpload kept.
func (p *Project) Upload(ctx context.Context, hash string) ([]byte, error) {
	content, err := p.projects.store.Get(ctx, p.uploadKey(hash))
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.NotFound, "there is no upload %.80q; send the file again", hash)
	}
	return content, err
}

func (p *Project) uploadKey(hash string) string { return Folder(p.ID) + "uploads/" + hash }
