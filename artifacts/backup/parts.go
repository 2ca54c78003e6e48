package backup

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/galley/galley/artifacts/store"
)

// A ZIP is stored in parts of partBytes, so that none is ever held whole. The
// size is part of the stored format.
const (
	partBytes   = 2 << 20
	partsInHand = 2 * store.Parallel
)

func partKey(folder string, index int64) string { return fmt.Sprintf("%s%06d", folder, index) }

type partWriter struct {
	ctx     context.Context
	store   *store.Store
	folder  string
	pending []byte
	size    int64 // Of what is stored.
}

func (w *partWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), partBytes-len(w.pending))
		if w.pending, rest = append(w.pending, rest[:n]...), rest[n:]; len(w.pending) == partBytes {
			if err := w.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

func (w *partWriter) flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	err := w.store.Put(w.ctx, partKey(w.folder, w.size/partBytes), w.pending)
	w.size, w.pending = w.size+int64(len(w.pending)), w.pending[:0]
	return err
}

type partReader struct {
	ctx    context.Context
	store  *store.Store
	folder string

	mu     sync.Mutex
	recent *simplelru.LRU[int64, []byte]
}

func newPartReader(ctx context.Context, s *store.Store, folder string) *partReader {
	recent, _ := simplelru.NewLRU[int64, []byte](partsInHand, nil) // Fails only for a size below 1.
	return &partReader{ctx: ctx, store: s, folder: folder, recent: recent}
}

func (r *partReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		part, err := r.part(at / partBytes)
		if err != nil {
			return n, err
		}
		if at%partBytes >= int64(len(part)) {
			return n, io.ErrUnexpectedEOF
		}
		n += copy(p[n:], part[at%partBytes:])
	}
	return n, nil
}

func (r *partReader) part(index int64) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if part, ok := r.recent.Get(index); ok {
		return part, nil
	}
	part, err := r.store.Get(r.ctx, partKey(r.folder, index))
	if err != nil {
		return nil, fmt.Errorf("part %d of the backup: %w", index, err)
	}
	r.recent.Add(index, part)
	return part, nil
}
