package history

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
)

// pageCount is part of the stored format.
const pageCount = 16

// removedRow, in a root, hides the row that a page has for the same key.
const removedRow = "null"

// node is one blob of a table: its root, or a page, which has no Pages. Nodes
// are shared through a cache, so nothing changes one.
type node struct {
	Pages [pageCount]Ref `json:"pages,omitzero"`
	Rows  rawRows        `json:"rows,omitempty"`
}

type rawRows map[string]json.RawMessage

func pageOf(key string) int { return int(crc32.ChecksumIEEE([]byte(key)) % pageCount) }

func (b *blobs) node(ctx context.Context, ref Ref) (*node, error) {
	nodes := b.project.projects.nodes
	if n, ok := nodes.get(b.key(ref)); ok {
		return n, nil
	}
	n := &node{}
	if ref == "" {
		return n, nil
	}
	content, ok := b.staged[ref]
	if !ok {
		var err error
		if content, err = b.fetch(ctx, ref); err != nil {
			return nil, err
		}
	}
	if err := json.Unmarshal(content, n); err != nil {
		return nil, fmt.Errorf("decode %s: %w", b.key(ref), err)
	}
	nodes.add(b.key(ref), n, len(content))
	return n, nil
}

// replaceNode stages n in old's place. If the same draft staged old, nothing
// will ever point at it, so it is not uploaded.
func (b *blobs) replaceNode(old Ref, n *node) (ref Ref, err error) {
	if len(n.Rows) > 0 || n.Pages != [pageCount]Ref{} {
		ref, err = b.stageJSON(old, n)
	}
	if ref != old {
		b.superseded(old)
	}
	if content, ok := b.staged[ref]; ok {
		b.project.projects.nodes.add(b.key(ref), n, len(content))
	}
	return ref, err
}
