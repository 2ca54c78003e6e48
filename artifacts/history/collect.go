package history

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/store"
)

// Collection is what one run of the collector did.
type Collection struct {
	Snapshots int   `json:"snapshots_pruned"`
	Objects   int   `json:"objects_removed"`
	Bytes     int64 `json:"bytes_freed"`
}

// errOvertaken means that a plan no longer holds, and is made again.
var errOvertaken = errors.New("a snapshot was named, or another collector ran")

// Collect drops the content that retention does not keep, and deletes the
// blobs that nothing needs. It is safe beside writers and other collectors:
//
//  1. It commits an entry that raises the generation and fixes what is kept.
//     From then on a writer can point only at kept content, or at its own
//     uploads in the new generation.
//  2. It deletes the blobs of older generations that nothing kept points at,
//     however late. Nothing can ever point at them again.
//
// If kept history is too damaged to follow, it deletes nothing.
func (p *Project) Collect(ctx context.Context, retention Retention) (Collection, error) {
	var done Collection
	for tries := 0; ; tries++ {
		err := p.collect(ctx, retention, &done)
		if isDamage(err) {
			return done, fmt.Errorf("nothing is collected while the history is damaged: %w", err)
		}
		if !errors.Is(err, errCollected) && !errors.Is(err, errOvertaken) {
			return done, err
		}
		if tries == 3 { // Others are at it, and the next run takes what they leave.
			return done, nil
		}
	}
}

func (p *Project) collect(ctx context.Context, retention Retention, done *Collection) error {
	planned, err := p.Last(ctx)
	if err != nil || planned.Erased {
		return err
	}
	keep, drop, err := retention.plan(ctx, planned, p.projects.Now())
	if err != nil {
		return err
	}
	stored, err := p.projects.store.List(ctx, planned.blobs.folder())
	if err != nil {
		return err
	}
	marks := newWalk(planned.blobs)
	garbage, err := marks.unneeded(ctx, stored, append(keep, kept(planned.Entry)), planned.Entry)
	if err != nil || len(drop)+len(garbage) == 0 {
		return err
	}
	fixed, err := p.fix(ctx, planned, keep)
	if err != nil {
		return err
	}
	done.Snapshots += len(drop)
	since, err := p.Entries(ctx, planned.Seq+1, fixed.Seq)
	if err != nil {
		return err
	}
	marks.blobs = fixed.blobs
	if garbage, err = marks.unneeded(ctx, stored, listOf(since, kept), fixed.Entry); err != nil {
		return err
	}
	garbage = slices.DeleteFunc(garbage, func(o store.Object) bool {
		generation, err := marks.refOf(o).generation()
		return err != nil || generation >= fixed.Generation
	})
	return p.remove(ctx, garbage, done)
}

// unneeded adds the entries to those already walked, and returns the objects
// that neither they nor the head need.
func (w *walk) unneeded(ctx context.Context, stored []store.Object, entries []Entry, head Entry) ([]store.Object, error) {
	refuse := func(_ Entry, _ use, damage error) error { return damage }
	if err := w.through(ctx, entries, refuse); err != nil {
		return nil, err
	}
	ofHead := newWalk(w.blobs) // What an earlier head alone needed is not kept.
	if err := ofHead.through(ctx, []Entry{{Records: head.Records, Pruned: head.Pruned}}, refuse); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(stored), func(o store.Object) bool {
		return w.reached[w.refOf(o)] || ofHead.reached[w.refOf(o)]
	}), nil
}

func (w *walk) refOf(o store.Object) Ref { return Ref(strings.TrimPrefix(o.Key, w.blobs.folder())) }

// fix commits the entry that prunes all that planned had before its newest
// snapshot, apart from keep, and starts a new generation.
func (p *Project) fix(ctx context.Context, planned *View, keep []Entry) (*View, error) {
	before, err := planned.annotations(ctx)
	if err != nil {
		return nil, err
	}
	var pruned Spans
	next := int64(1)
	for _, entry := range keep {
		if entry.Seq > next {
			pruned = append(pruned, [2]int64{next, entry.Seq - 1})
		}
		next = entry.Seq + 1
	}
	return p.Commit(ctx, Change{onDeleted: true}, func(d *Draft) error {
		now, err := d.annotations(ctx)
		if err != nil {
			return err
		}
		if d.Generation != planned.Generation || !maps.Equal(now.names, before.names) {
			return errOvertaken
		}
		d.Generation++
		return d.set(&d.Pruned, pruned, len(pruned) == 0)
	})
}

func (p *Project) remove(ctx context.Context, garbage []store.Object, done *Collection) error {
	if err := p.projects.store.DeleteAll(ctx, garbage); err != nil {
		return err
	}
	for _, o := range garbage {
		done.Objects++
		done.Bytes += o.Size
	}
	return nil
}
