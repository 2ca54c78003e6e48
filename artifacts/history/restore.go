package history

import (
	"context"
	"slices"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/store"
)

// Restore asks for an earlier version of the manuscript.
type Restore struct {
	SnapshotID     string   `json:"snapshot_id,omitempty" doc:"Needed only where no path names it."`
	SceneIDs       []string `json:"scene_ids,omitempty" doc:"Restore only these scenes."`
	BaseSnapshotID string   `json:"base_snapshot_id,omitempty" doc:"Refuse unless this is still the newest snapshot."`
}

// Change makes the restore a new snapshot, so that it can itself be undone.
func (r Restore) Change() Change {
	return Change{Reason: ReasonRestore, Forced: true, Source: r.SnapshotID}
}

// Restore brings back an earlier snapshot's content.
func (d *Draft) Restore(ctx context.Context, r Restore) error {
	if r.BaseSnapshotID != "" && r.BaseSnapshotID != d.SnapshotID() {
		return fault.New(fault.Conflict, "the project has changed since snapshot %.80s", r.BaseSnapshotID).With("current_snapshot_id", d.SnapshotID())
	}
	if r.SnapshotID == "" {
		return noSuchSnapshot("")
	}
	old, err := d.At(ctx, r.SnapshotID)
	if err != nil {
		return err
	}
	if len(r.SceneIDs) > 0 {
		return d.restoreScenes(ctx, old, r.SceneIDs)
	}
	if _, err := old.Book(ctx); err != nil { // Damaged text must not replace whole text.
		return err
	}
	d.Tree = old.Tree
	return nil
}

// restoreScenes leaves a scene that still exists where it now is. A deleted
// one goes back after the nearest scene that preceded it in its chapter.
func (d *Draft) restoreScenes(ctx context.Context, old *View, ids []string) error {
	then, err := old.Outline(ctx)
	if err != nil {
		return err
	}
	chosen, err := then.Select(ids)
	if err != nil {
		return fault.New(fault.NotFound, "in snapshot %s, %w", old.SnapshotID(), err)
	}
	scenes, err := store.Map(ctx, chosen, func(ctx context.Context, s manuscript.OutlineScene) (manuscript.Scene, error) {
		return old.Scene(ctx, s.ID)
	})
	if err != nil {
		return err
	}
	now, err := d.Outline(ctx)
	if err != nil {
		return err
	}
	for _, scene := range scenes {
		if i := slices.Index(now.SceneIDs(), scene.ID); i >= 0 {
			now.Scenes[i].Title = scene.Title
			continue
		}
		restoreChapter(&now, then, scene.ChapterID)
		siblings := slices.DeleteFunc(slices.Clone(then.Scenes), func(s manuscript.OutlineScene) bool { return s.ChapterID != scene.ChapterID })
		current := listOf(now.Scenes, func(s manuscript.OutlineScene) string { return s.ChapterID + "/" + s.ID })
		earlier := listOf(siblings, func(s manuscript.OutlineScene) string { return s.ChapterID + "/" + s.ID })
		now.Scenes = slices.Insert(now.Scenes, formerPlace(current, earlier, scene.ChapterID+"/"+scene.ID), placeOf(scene))
	}
	return d.Arrange(ctx, now, scenes...)
}

func restoreChapter(now *manuscript.Outline, then manuscript.Outline, id string) {
	current, earlier := chapterIDs(now.Chapters), chapterIDs(then.Chapters)
	if slices.Contains(current, id) {
		return
	}
	chapter := then.Chapters[slices.Index(earlier, id)]
	if !slices.ContainsFunc(now.Parts, func(p manuscript.Part) bool { return p.ID == chapter.PartID }) {
		chapter.PartID = ""
	}
	now.Chapters = slices.Insert(now.Chapters, formerPlace(current, earlier, id), chapter)
}

// formerPlace returns the index in current that follows the nearest item that
// preceded id in earlier, or 0 if none is left.
func formerPlace(current, earlier []string, id string) int {
	for _, before := range slices.Backward(earlier[:slices.Index(earlier, id)]) {
		if i := slices.Index(current, before); i >= 0 {
			return i + 1
		}
	}
	return 0
}
