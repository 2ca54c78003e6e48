package history

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/galley/galley/artifacts/store"
)

// packSize is how many entries are cached in one object, so that a search of a
// long history costs one request for that many.
const packSize = 128

// backwards yields the entries from last down to 1, apart from those in skip.
// An entry that is damaged comes as an error, and the scan can go on.
func (p *Project) backwards(ctx context.Context, last int64, skip Spans) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for top := last; top > 0; {
			bottom := (top-1)/packSize*packSize + 1
			if top == last && top-bottom > 2*store.Parallel { // Most readers want only the newest few.
				bottom = top - 2*store.Parallel + 1
			}
			var seqs []int64
			for ; top >= bottom; top-- {
				if !skip.Has(top) {
					seqs = append(seqs, top)
				}
			}
			read, err := p.readRun(ctx, seqs)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, r := range read {
				if !yield(r.entry, r.damage) {
					return
				}
			}
		}
	}
}

type readEntry struct {
	entry  Entry
	damage error
}

// readRun reads entries of one pack, and caches a pack that it has read whole.
func (p *Project) readRun(ctx context.Context, seqs []int64) ([]readEntry, error) {
	if len(seqs) < packSize {
		return store.Map(ctx, seqs, p.readEntry)
	}
	key := fmt.Sprintf("%s%slog/%d-%d", Folder(p.ID), CacheFolder, seqs[packSize-1], seqs[0])
	var pack []Entry
	if err := p.projects.store.GetJSON(ctx, key, &pack); err == nil && len(pack) == packSize {
		return listOf(pack, func(e Entry) readEntry { return readEntry{entry: e} }), nil
	}
	read, err := store.Map(ctx, seqs, p.readEntry)
	if err == nil && !slices.ContainsFunc(read, func(r readEntry) bool { return r.damage != nil }) {
		pack = listOf(read, func(r readEntry) Entry { return r.entry })
		_ = p.projects.store.PutJSON(ctx, key, pack) // A full disk must not hide the history.
	}
	return read, err
}

func (p *Project) readEntry(ctx context.Context, seq int64) (readEntry, error) {
	entry, err := p.log.Get(ctx, seq)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("stored object %s: %w", p.log.Key(seq), errLost)
	}
	if isDamage(err) {
		return readEntry{Entry{Seq: seq}, err}, nil
	}
	return readEntry{entry: entry}, err
}
