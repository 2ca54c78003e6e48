package plugin

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/store"
)

// The bounds on reports.
const (
	MaxReports     = 16 // of one plugin in one project
	maxBlocks      = 50
	maxReportBytes = 1 << 20
)

// MainReport names the report that on_report returns.
const MainReport = "report"

// Summary is what a plugin writes of a report. All of it is plain text.
type Summary struct {
	Title  string  `json:"title"`
	Blocks []Block `json:"blocks"`
}

// Block is a paragraph, a table or a chart.
type Block struct {
	Type    string   `json:"type" enum:"text,table,series"`
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Columns []string `json:"columns,omitempty"`
	Rows    [][]any  `json:"rows,omitempty" doc:"A cell for each column: a string, a number, a boolean or null."`
	Labels  []string `json:"labels,omitempty"`
	Series  []Series `json:"series,omitempty"`
}

// Series is a line of a chart, with a value for each of the block's labels.
type Series struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// Validate refuses a summary that could not be drawn. It quotes none of it.
func (s Summary) Validate() error {
	if encoded, _ := json.Marshal(s); len(s.Blocks) > maxBlocks || len(encoded) > maxReportBytes {
		return invalid("a report may have %d blocks and %d bytes", maxBlocks, maxReportBytes)
	} else if s.Title == "" {
		return invalid("a report needs a title")
	}
	nested := func(cell any) bool {
		_, isList := cell.([]any)
		_, isMapping := cell.(map[string]any)
		return isList || isMapping
	}
	for i, block := range s.Blocks {
		switch {
		case !slices.Contains([]string{"text", "table", "series"}, block.Type):
			return invalid("blocks[%d] must have the type text, table or series", i)
		case slices.ContainsFunc(block.Rows, func(row []any) bool { return len(row) != len(block.Columns) || slices.ContainsFunc(row, nested) }):
			return invalid("each row of blocks[%d] must have one plain value for each column", i)
		case slices.ContainsFunc(block.Series, func(line Series) bool { return len(line.Values) != len(block.Labels) }):
			return invalid("each series of blocks[%d] must have one value for each label", i)
		}
	}
	return nil
}

// Report is a published Summary.
type Report struct {
	Plugin string `json:"plugin"`
	Name   string `json:"name"`
	Summary
	Panel      bool      `json:"panel" doc:"Its plugin has the ui.panel capability, so a dashboard shows it."`
	SnapshotID string    `json:"snapshot_id" doc:"The version of the book that it describes."`
	CreatedAt  time.Time `json:"created_at"`
}

func (p Project) reportFolder(id string) string { return p.folder() + "reports/" + id + "/" }

// CheckReportName refuses a name that cannot be a key. It does not quote it.
func CheckReportName(name string) error {
	if manuscript.CheckID("report", name) != nil {
		return invalid("a report's name must be 1 to 64 letters, digits, '_', '-' or '.'")
	}
	return nil
}

// Publish replaces a plugin's report of the same name.
func (p Project) Publish(ctx context.Context, report Report) error {
	folder := p.reportFolder(report.Plugin)
	others, err := p.registry.store.List(ctx, folder)
	if err != nil {
		return err
	}
	if len(others) >= MaxReports && !slices.ContainsFunc(others, func(o store.Object) bool { return o.Key == folder+report.Name }) {
		oldest := slices.MinFunc(others, func(a, b store.Object) int { return a.Modified.Compare(b.Modified) })
		if err := p.registry.store.Delete(ctx, oldest.Key); err != nil {
			return err
		}
	}
	return p.registry.store.PutJSON(ctx, folder+report.Name, report)
}

// Reports returns a plugin's reports in the order of their names.
func (p Project) Reports(ctx context.Context, id string) ([]Report, error) {
	objects, err := p.registry.store.List(ctx, p.reportFolder(id))
	if err != nil {
		return nil, err
	}
	reports, err := store.Map(ctx, objects, func(ctx context.Context, object store.Object) (report Report, err error) {
		if err = p.registry.store.GetJSON(ctx, object.Key, &report); store.Unreadable(err) {
			return Report{}, nil // It will be made again.
		}
		return report, err
	})
	return slices.DeleteFunc(reports, func(r Report) bool { return r.Name == "" }), err
}
