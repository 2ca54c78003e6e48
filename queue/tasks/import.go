package tasks

import (
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/queue"
)

// Import replaces a project's manuscript with that of an uploaded file.
type Import struct {
	queue.Yields[Imported]
	Upload    string `json:"upload"`
	Filename  string `json:"filename"`
	SourceID  string `json:"source_id,omitempty"`
	SourceMap bool   `json:"source_map,omitempty"`
}

func (Import) Kind() string     { return "import" }
func (Import) Lane() queue.Lane { return queue.Bulk }

// Imported says what an import found.
type Imported struct {
	Title      string               `json:"title"`
	Format     string               `json:"format"`
	Chapters   int                  `json:"chapters"`
	Scenes     int                  `json:"scenes"`
	Words      int                  `json:"words"`
	Notices    []manuscript.Notice  `json:"notices"`
	SnapshotID string               `json:"snapshot_id"`
	Plugins    []plugin.Run         `json:"plugins,omitempty"`
	SourceMap  manuscript.SourceMap `json:"source_map,omitempty"`
}
