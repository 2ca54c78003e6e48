package history

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/galley/galley/artifacts/store"
)

// rootBytes is how much of its rows a root holds before it passes some on.
// Compressed, such a root fits in one block of a file system.
const rootBytes = 4096

// table is an immutable map in two levels of blobs. Pages hold the rows whose
// keys hash to them. The root lists the pages and holds the rows that changed
// lately, so most changes cost one small blob, however long the book.
type table[Row any] struct {
	blobs *blobs
	root  Ref
}

// get returns the rows of those keys that exist.
func (t table[Row]) get(ctx context.Context, keys ...string) (map[string]Row, error) {
	raw, err := t.lookUp(ctx, keys)
	if err != nil {
		return nil, err
	}
	return decodeRows[Row](raw)
}

func (t table[Row]) lookUp(ctx context.Context, keys []string) (rawRows, error) {
	root, err := t.blobs.node(ctx, t.root)
	if err != nil {
		return nil, err
	}
	var wanted [pageCount]bool
	for _, key := range keys {
		if root.Rows[key] == nil {
			wanted[pageOf(key)] = true
		}
	}
	pages, err := t.pages(ctx, root, func(page int) bool { return wanted[page] })
	if err != nil {
		return nil, err
	}
	found := make(rawRows, len(keys))
	for _, key := range keys {
		row := root.Rows[key]
		if row == nil {
			row = pages[pageOf(key)][key]
		}
		if row != nil && string(row) != removedRow {
			found[key] = row
		}
	}
	return found, nil
}

// pages returns the rows of the pages that wanted picks.
func (t table[Row]) pages(ctx context.Context, root *node, wanted func(page int) bool) (rows [pageCount]rawRows, err error) {
	var unread []int
	for page, ref := range root.Pages {
		if ref == "" || !wanted(page) {
			continue
		}
		if n, ok := t.blobs.project.projects.nodes.get(t.blobs.key(ref)); ok {
			rows[page] = n.Rows
		} else {
			unread = append(unread, page)
		}
	}
	err = store.Each(ctx, unread, func(ctx context.Context, _, page int) error {
		n, err := t.blobs.node(ctx, root.Pages[page])
		if err == nil {
			rows[page] = n.Rows
		}
		return err
	})
	return rows, err
}

// keys lists the root's keys and those of the pages that wanted picks. Some
// may repeat, or have been removed.
func (t table[Row]) keys(ctx context.Context, wanted func(page int, ref Ref) bool) ([]string, error) {
	root, err := t.blobs.node(ctx, t.root)
	if err != nil {
		return nil, err
	}
	pages, err := t.pages(ctx, root, func(page int) bool { return wanted(page, root.Pages[page]) })
	keys := slices.Collect(maps.Keys(root.Rows))
	for _, rows := range pages {
		keys = slices.AppendSeq(keys, maps.Keys(rows))
	}
	return keys, err
}

// where returns the rows whose keys match.
func (t table[Row]) where(ctx context.Context, match func(key string) bool) (map[string]Row, error) {
	keys, err := t.keys(ctx, func(int, Ref) bool { return true })
	if err != nil {
		return nil, err
	}
	return t.get(ctx, slices.DeleteFunc(keys, func(key string) bool { return !match(key) })...)
}

func (t table[Row]) all(ctx context.Context) (map[string]Row, error) {
	return t.where(ctx, func(string) bool { return true })
}

// differences returns each table's rows that the other does not share.
func (t table[Row]) differences(ctx context.Context, other table[Row]) (ours, theirs map[string]Row, err error) {
	var keys []string
	for _, pair := range [][2]table[Row]{{t, other}, {other, t}} {
		root, err := pair[1].blobs.node(ctx, pair[1].root)
		if err != nil {
			return nil, nil, err
		}
		own, err := pair[0].keys(ctx, func(page int, ref Ref) bool { return ref.Hash() != root.Pages[page].Hash() })
		if err != nil {
			return nil, nil, err
		}
		keys = append(keys, own...)
	}
	ourRaw, err := t.lookUp(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	theirRaw, err := other.lookUp(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		if bytes.Equal(ourRaw[key], theirRaw[key]) {
			delete(ourRaw, key)
			delete(theirRaw, key)
		}
	}
	if ours, err = decodeRows[Row](ourRaw); err != nil {
		return nil, nil, err
	}
	theirs, err = decodeRows[Row](theirRaw)
	return ours, theirs, err
}

// with stages the table that has these changes, where nil removes a row, and
// returns its root. That is the same root if nothing differs.
func (t table[Row]) with(ctx context.Context, changes map[string]*Row) (Ref, error) {
	current, err := t.lookUp(ctx, slices.Collect(maps.Keys(changes)))
	if err != nil {
		return "", err
	}
	old, err := t.blobs.node(ctx, t.root)
	if err != nil {
		return "", err
	}
	root := &node{Pages: old.Pages, Rows: make(rawRows, len(old.Rows)+len(changes))}
	maps.Copy(root.Rows, old.Rows)
	for key, row := range changes {
		encoded, err := json.Marshal(row)
		switch {
		case err != nil:
			return "", fmt.Errorf("encode %s: %w", key, err)
		case bytes.Equal(encoded, current[key]), row == nil && current[key] == nil:
		case row == nil && root.Pages[pageOf(key)] == "":
			delete(root.Rows, key)
		default:
			root.Rows[key] = encoded
		}
	}
	if err := t.spill(ctx, root); err != nil {
		return "", err
	}
	return t.blobs.replaceNode(t.root, root)
}

// spill moves rows from a full root to their pages, the largest share first,
// so that each page written makes as much room as it can.
func (t table[Row]) spill(ctx context.Context, root *node) error {
	var shares [pageCount]int
	var chosen [pageCount]bool
	total := 0
	for key, row := range root.Rows {
		shares[pageOf(key)] += len(key) + len(row)
		total += len(key) + len(row)
	}
	for total > rootBytes {
		page := slices.Index(shares[:], slices.Max(shares[:]))
		chosen[page], total, shares[page] = true, total-shares[page], 0
	}
	pages, err := t.pages(ctx, root, func(page int) bool { return chosen[page] })
	if err != nil {
		return err
	}
	for page, old := range pages {
		if !chosen[page] {
			continue
		}
		rows := make(rawRows, len(old))
		maps.Copy(rows, old)
		for key, row := range root.Rows {
			if pageOf(key) == page {
				rows[key] = row
				delete(root.Rows, key)
			}
		}
		maps.DeleteFunc(rows, func(_ string, row json.RawMessage) bool { return string(row) == removedRow })
		if root.Pages[page], err = t.blobs.replaceNode(root.Pages[page], &node{Rows: rows}); err != nil {
			return err
		}
	}
	return nil
}

func decodeRows[Row any](raw rawRows) (map[string]Row, error) {
	rows := make(map[string]Row, len(raw))
	for key, encoded := range raw {
		var row Row
		if err := json.Unmarshal(encoded, &row); err != nil {
			return nil, fmt.Errorf("decode row %s: %w", key, err)
		}
		rows[key] = row
	}
	return rows, nil
}
