package history

import (
	"context"
	"hash/crc32"
	"maps"

	"github.com/galley/galley/artifacts/store"
)

// pageCount is part of the stored format.
const pageCount = 16

// table is an immutable map in two levels of blobs: a root that lists pages,
// and pages that hold the rows whose keys hash to them. A change costs one
// page and the root, however long the book.
type table[Row any] struct {
	blobs *blobs
	root  Ref
}

func pageOf(key string) int { return int(crc32.ChecksumIEEE([]byte(key)) % pageCount) }

func (t table[Row]) pages(ctx context.Context) (pages [pageCount]Ref, err error) {
	err = t.blobs.getJSON(ctx, t.root, &pages)
	return pages, err
}

func (t table[Row]) page(ctx context.Context, ref Ref) (map[string]Row, error) {
	rows := map[string]Row{}
	err := t.blobs.getJSON(ctx, ref, &rows)
	return rows, err
}

// load returns the rows of the pages that wanted picks.
func (t table[Row]) load(ctx context.Context, wanted func(page int, ref Ref) bool) (map[string]Row, error) {
	pages, err := t.pages(ctx)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for page, ref := range pages {
		if ref != "" && wanted(page, ref) {
			refs = append(refs, ref)
		}
	}
	loaded, err := store.Map(ctx, refs, t.page)
	rows := map[string]Row{}
	for _, page := range loaded {
		maps.Copy(rows, page)
	}
	return rows, err
}

func (t table[Row]) all(ctx context.Context) (map[string]Row, error) {
	return t.load(ctx, func(int, Ref) bool { return true })
}

// near returns the rows of those keys that exist, and others that share a page.
func (t table[Row]) near(ctx context.Context, keys ...string) (map[string]Row, error) {
	var wanted [pageCount]bool
	for _, key := range keys {
		wanted[pageOf(key)] = true
	}
	return t.load(ctx, func(page int, _ Ref) bool { return wanted[page] })
}

// apartFrom returns the rows of the pages that other does not share.
func (t table[Row]) apartFrom(ctx context.Context, other table[Row]) (map[string]Row, error) {
	others, err := other.pages(ctx)
	if err != nil {
		return nil, err
	}
	return t.load(ctx, func(page int, ref Ref) bool { return ref.Hash() != others[page].Hash() })
}

// with stages the table that has these changes, where nil removes a row, and
// returns its root.
func (t table[Row]) with(ctx context.Context, changes map[string]*Row) (Ref, error) {
	pages, err := t.pages(ctx)
	if err != nil {
		return "", err
	}
	touched := map[int]map[string]Row{}
	for key, row := range changes {
		page := pageOf(key)
		if touched[page] == nil {
			if touched[page], err = t.page(ctx, pages[page]); err != nil {
				return "", err
			}
		}
		if row == nil {
			delete(touched[page], key)
		} else {
			touched[page][key] = *row
		}
	}
	for page, rows := range touched {
		if pages[page], err = t.replace(pages[page], rows, len(rows) == 0); err != nil {
			return "", err
		}
	}
	return t.replace(t.root, pages, pages == [pageCount]Ref{})
}

// replace stages value in old's place. If the same draft staged old, nothing
// will ever point at it, so it is not uploaded.
func (t table[Row]) replace(old Ref, value any, empty bool) (ref Ref, err error) {
	if !empty {
		ref, err = t.blobs.stageJSON(old, value)
	}
	if ref != old {
		t.blobs.superseded(old)
	}
	return ref, err
}
