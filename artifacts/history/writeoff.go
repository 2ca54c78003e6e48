package history

import (
	"context"
	"errors"

	"github.com/galley/galley/artifacts/store"
)

// WriteOff gives up the history that an inspection found damaged, so that the
// project can go on. If its newest entries are lost, it returns to the last
// whole one. Damage in the newest snapshot stays until it is written over.
func (p *Project) WriteOff(ctx context.Context, found Inspection) error {
	s, head := p.projects.store, found.Head.Entry
	if head.Seq < found.Last {
		next := p.draft(head).Entry
		next.Seq, next.LastSnapshot, next.At = found.Last+1, found.Last+1, p.projects.Now().UTC()
		next.Generation += int(found.Last - head.Seq) // Any lost entry may have been a collector's.
		next.Snapshot = &Snapshot{Reason: ReasonRestore, Author: "galley", Source: SnapshotID(head.LastSnapshot)}
		if err := s.CreateJSON(ctx, p.log.Key(next.Seq), next); err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
	}
	var damaged []int64
	for _, damage := range found.Damage {
		if _, seq, isEntry := store.SplitLogKey(damage.Key); isEntry {
			// A blank keeps the log dense, and is never the head.
			if err := s.PutJSON(ctx, damage.Key, Entry{Seq: seq}); err != nil {
				return err
			}
		}
		for _, span := range damage.Snapshots {
			for seq := span[0]; seq <= span[1]; seq++ {
				damaged = append(damaged, seq)
			}
		}
	}
	if _, err := found.Head.PrunedSpans(ctx); isDamage(err) {
		// All counts as kept again, and the next inspection finds what is not.
		_, err := p.Commit(ctx, Change{onDeleted: true}, func(d *Draft) error {
			d.Pruned, d.Generation = "", d.Generation+1
			return nil
		})
		return err
	}
	retention := KeepAll()
	retention.Drop = SpansOf(damaged...)
	if _, err := p.Collect(ctx, retention); !isDamage(err) {
		return err
	}
	return nil
}
