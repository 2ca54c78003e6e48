package history

import (
	"context"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/manuscript"
)

// Reorder makes outline the book's structure, if that is still at baseVersion.
// The outline must have every scene once: leaving one out never deletes it.
// Parts and a chapter's metadata stay as they are if they are nil.
func (d *Draft) Reorder(ctx context.Context, baseVersion string, outline manuscript.Outline) error {
	current, err := d.Outline(ctx)
	if err != nil {
		return err
	}
	if version := current.Version(); baseVersion != version && baseVersion != AnyVersion {
		return fault.New(fault.Conflict, "the outline has changed since it was read").With("current_version", version)
	}
	if _, err := current.Select(outline.SceneIDs()); err != nil {
		return fault.New(fault.Validation, "%s; an outline cannot add one", err)
	}
	listed := map[string]bool{}
	for _, scene := range outline.Scenes {
		listed[scene.ID] = true
	}
	for _, scene := range current.Scenes {
		if !listed[scene.ID] {
			return fault.New(fault.Validation, "the outline leaves out scene %s; delete a scene by its own route", scene.ID).With("scene_id", scene.ID)
		}
	}
	if outline.Parts == nil {
		outline.Parts = current.Parts
	}
	metas := map[string]manuscript.Meta{}
	for _, chapter := range current.Chapters {
		metas[chapter.ID] = chapter.Meta
	}
	outline.Chapters = append([]manuscript.Chapter{}, outline.Chapters...)
	for i, chapter := range outline.Chapters {
		if chapter.Meta == nil {
			outline.Chapters[i].Meta = metas[chapter.ID]
		}
	}
	return d.Arrange(ctx, outline)
}
