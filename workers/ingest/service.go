package ingest

import (
	"context"

	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
	"github.com/galley/galley/sandbox"
)

var readEngine = sandbox.NewEngine("import", Read)

// Engines lists what the service runs in a subprocess.
func Engines() []sandbox.Runnable { return []sandbox.Runnable{readEngine} }

// Service handles imports.
type Service struct {
	Pool *sandbox.Pool
}

// Import reads an upload in the sandbox, and makes it the project's manuscript.
func (s *Service) Import(ctx context.Context, task tasks.Import) (tasks.Imported, error) {
	data, err := queue.Project(ctx).Upload(ctx, task.Upload)
	if err != nil {
		return tasks.Imported{}, err
	}
	read, err := readEngine.Run(ctx, s.Pool, Input{Filename: task.Filename, Data: data})
	if err != nil {
		return tasks.Imported{}, err
	}
	view, err := queue.Commit(ctx, history.Change{Reason: history.ReasonImport}, func(d *history.Draft) error {
		_, err := d.Import(ctx, read.Book)
		return err
	})
	if err != nil {
		return tasks.Imported{}, err
	}
	outline, err := view.Outline(ctx)
	if err != nil {
		return tasks.Imported{}, err
	}
	result := tasks.Imported{
		Title: read.Book.Metadata.Title, Format: read.Format, Chapters: outline.ChapterCount(), Scenes: len(outline.Scenes), Words: view.Words,
		Notices: append([]manuscript.Notice{}, read.Notices...), SnapshotID: view.SnapshotID(),
	}
	if task.SourceMap && read.Lines != nil {
		result.SourceMap = manuscript.SourceMap{}
		for i, scene := range outline.Scenes {
			result.SourceMap[scene.ID] = read.Lines[read.Book.Scenes[i].ID]
		}
	}
	return result, nil
}
