package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/galley/galley/artifacts/fault"
)

// FormatKey is the object whose seal gives the format of the store as a whole.
const FormatKey = "format"

// RestoringKey names an object that exists while a backup fills the store.
const RestoringKey = "restoring"

// Open wraps a backend once it has shown that it honours create-only writes,
// and that it holds no format newer than this binary's.
func Open(ctx context.Context, backend Backend) (*Store, error) {
	if _, err := backend.Get(ctx, RestoringKey); err == nil {
		return nil, fault.New(fault.Validation, "a backup is being restored into this store, or was cut short; run galley backup restore with it again")
	} else if !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	return OpenToRestore(ctx, backend)
}

// OpenToRestore is Open for a store that a backup may have begun to fill.
func OpenToRestore(ctx context.Context, backend Backend) (*Store, error) {
	if err := probe(ctx, backend); err != nil {
		return nil, err
	}
	s := New(backend)
	if err := s.Create(ctx, FormatKey, nil); err != nil && !errors.Is(err, ErrExists) {
		return nil, err
	}
	if err := s.Ping(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Ping reports whether the store answers, in a format that this binary reads.
// Damage to the marker is left for verification to name.
func (s *Store) Ping(ctx context.Context) error {
	if _, err := s.Get(ctx, FormatKey); !Unreadable(err) {
		return err
	}
	return nil
}

// Format returns the format that the store is in, which for one that has never
// been opened is this binary's.
func (s *Store) Format(ctx context.Context) (int, error) {
	sealed, err := s.backend.Get(ctx, FormatKey)
	if errors.Is(err, ErrNotFound) {
		return FormatVersion, nil
	} else if err != nil {
		return 0, err
	}
	if _, err := Unseal(sealed); err != nil {
		return 0, fmt.Errorf("the store's format marker: %w", err)
	}
	return int(sealed[versionAt]), nil
}

// probe races writers, since some services check the condition but not
// atomically.
func probe(ctx context.Context, backend Backend) error {
	key := "probes/" + rand.Text()
	var winners atomic.Int32
	err := Each(ctx, make([]struct{}, 8), func(ctx context.Context, _ int, _ struct{}) error {
		err := backend.Create(ctx, key, seal(nil, false))
		if err == nil {
			winners.Add(1)
		} else if !errors.Is(err, ErrExists) {
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := backend.Delete(ctx, key); err != nil {
		return err
	}
	if n := winners.Load(); n > 1 {
		return fault.New(fault.Validation,
			"the store does not honour conditional writes (%d writers created one object), so it could lose text; use MinIO, AWS S3, R2 or Ceph", n)
	}
	return nil
}
