package history

import (
	"context"
	"slices"
	"time"
)

// Retention says whose content is kept. The newest snapshot and those with a
// name always are. A negative limit is no limit, and an age counts from when
// the snapshot stopped being the newest.
type Retention struct {
	// An automatic snapshot goes once it is not among the newest Count, or is
	// older than Age.
	Count int
	Age   time.Duration
	// LandmarkAge keeps some of those longer: the last of each day, and those
	// on either side of an import, a restore or the deletion of a scene.
	LandmarkAge time.Duration
	// PinnedSince, if set, keeps the snapshot that was newest at that time, and
	// all since. Running jobs may be reading them.
	PinnedSince time.Time
	// Drop lists snapshots that go whatever else holds, unless one is the newest.
	Drop Spans
}

// KeepAll is the retention that drops nothing.
func KeepAll() Retention { return Retention{Count: -1, Age: -1} }

// plan divides the snapshots that are still kept as of v. Both lists are oldest
// first, and hold only what a walk needs.
func (r Retention) plan(ctx context.Context, v *View, now time.Time) (keep, drop []Entry, err error) {
	notes, err := v.annotations(ctx)
	if err != nil {
		return nil, nil, err
	}
	var newer Entry
	for entry, err := range v.blobs.project.backwards(ctx, v.LastSnapshot, notes.pruned) {
		if err != nil {
			return nil, nil, err
		}
		if entry.Snapshot == nil {
			continue
		}
		wanted := newer.Snapshot != nil && (notes.describe(entry).Name != "" || r.keeps(entry, newer, len(keep)+len(drop), now))
		if newer.Snapshot == nil || wanted && !r.Drop.Has(entry.Seq) {
			keep = append(keep, kept(entry))
		} else {
			drop = append(drop, kept(entry))
		}
		newer = entry
	}
	slices.Reverse(keep)
	slices.Reverse(drop)
	return keep, drop, nil
}

// keeps judges a snapshot that has rank newer ones, of which next is the oldest.
func (r Retention) keeps(entry, next Entry, rank int, now time.Time) bool {
	within := func(limit time.Duration) bool { return limit < 0 || now.Sub(next.At) < limit }
	const day = 24 * time.Hour
	landmark := isUpheaval(entry) || isUpheaval(next) || !entry.At.Truncate(day).Equal(next.At.Truncate(day))
	return !r.PinnedSince.IsZero() && !next.At.Before(r.PinnedSince) ||
		(r.Count < 0 || rank < r.Count) && within(r.Age) ||
		landmark && within(r.LandmarkAge)
}

func isUpheaval(e Entry) bool {
	return slices.Contains([]string{ReasonImport, ReasonRestore, ReasonManual}, e.Snapshot.Reason) ||
		slices.ContainsFunc(e.Snapshot.Summary.Scenes, func(c SceneChange) bool { return c.Change == SceneRemoved })
}
