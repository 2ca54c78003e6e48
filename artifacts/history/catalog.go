package history

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// CatalogFolder has one object for each project, so that listing them does not
// walk their content. Creating that object claims the id.
const CatalogFolder = "catalog/"

// IDs lists every project, deleted ones too, in order. After a crash it may
// name one that was never created.
func (ps *Projects) IDs(ctx context.Context) ([]string, error) {
	objects, err := ps.store.List(ctx, CatalogFolder)
	ids := make([]string, len(objects))
	for i, object := range objects {
		ids[i] = path.Base(object.Key)
	}
	return ids, err
}

// Claim takes an id for a project that is filled from source, which is empty
// for a new one. A claim for the same source is shared, and is not first. The
// project exists once its log has a first entry, so that is written last.
func (ps *Projects) Claim(ctx context.Context, id, source string) (first bool, err error) {
	err = ps.store.Create(ctx, CatalogFolder+id, []byte(source))
	if !errors.Is(err, store.ErrExists) {
		return err == nil, err
	}
	holder, err := ps.store.Get(ctx, CatalogFolder+id)
	if isDamage(err) || err == nil && strings.TrimSuffix(string(holder), filled) != source {
		err = idTaken(id)
	}
	return false, err
}

// filled ends a claim once its source is all there.
const filled = "\nfilled"

// Filled records that the project of a claim has come to exist.
func (ps *Projects) Filled(ctx context.Context, id, source string) error {
	return ps.store.Put(ctx, CatalogFolder+id, []byte(source+filled))
}

// Filling reports whether an id is claimed for a source that is not all there.
// Only then are objects without a first entry anything but a damaged project.
func (ps *Projects) Filling(ctx context.Context, id string) (bool, error) {
	holder, err := ps.store.Get(ctx, CatalogFolder+id)
	if errors.Is(err, store.ErrNotFound) || isDamage(err) {
		return false, nil
	}
	return len(holder) > 0 && !strings.HasSuffix(string(holder), filled), err
}

func idTaken(id string) error {
	return fault.New(fault.Conflict, "the project id %q is taken", id)
}
