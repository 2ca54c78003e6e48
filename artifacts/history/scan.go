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

// fewEntries are as quickly read one by one.
const fewEntries = 2 * store.Parallel

// backwards yields the entries from last down to 1, apart from those in skip.
// An entry that is damaged comes as an error, and the scan can go on.
func (p *Project) backwards(ctx context.Context, last int64, skip Spans) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for top := last; top > 0; {
			bottom := (top-1)/packSize*packSize + 1
			if top == last { // Most readers want only the newest few.
				bottom = max(bottom, top-fewEntries+1)
			}
			read, err := p.readRun(ctx, top, bottom, skip)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, r := range read {
				if !skip.Has(r.entry.Seq) && !yield(r.entry, r.damage) {
					return
				}
			}
			top = bottom - 1
		}
	}
}

type readEntry struct {
	entry  Entry
	damage error
}

// readRun reads at least the entries of a run that are not in skip. It goes
// through the cache if the run is a whole pack and more than a few are wanted.
func (p *Project) readRun(ctx context.Context, top, bottom int64, skip Spans) ([]readEntry, error) {
	var seqs []int64
	for seq := top; seq >= bottom; seq-- {
		seqs = append(seqs, seq)
	}
	if wanted := slices.DeleteFunc(slices.Clone(seqs), skip.Has); len(seqs) < packSize || len(wanted) <= fewEntries {
		return store.Map(ctx, wanted, p.readEntry)
	}
	key := fmt.Sprintf("%s%slog/%d-%d", Folder(p.ID), CacheFolder, bottom, top)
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
