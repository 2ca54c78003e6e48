package overseer

import (
	"context"

	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/workers/export"
)

// onExport lets plugins check an export and add files to it.
func (o *Overseer) onExport(ctx context.Context, snapshotID string, targets []string, template string) (export.Output, []plugin.Run, error) {
	files, heard, err := o.plugins.Export(ctx, snapshotID, targets, template)
	added := export.Output{Notices: heard.Notices}
	for _, file := range files {
		added.Files = append(added.Files, export.File(file))
	}
	return added, heard.Runs, err
}
