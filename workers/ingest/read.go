// Package ingest imports manuscripts. Read is its engine, a pure function from
// a file's bytes to a book; each format has a package below this one.
package ingest

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/text"
)

// Input is a file to import. A folder arrives as a ZIP.
type Input struct {
	Filename string `json:"filename"`
	Data     []byte `json:"data"`
}

// Output is an imported book, and what had to be left out of it.
type Output struct {
	Book    manuscript.Book      `json:"book"`
	Format  string               `json:"format"`
	Notices []manuscript.Notice  `json:"notices"`
	Lines   manuscript.SourceMap `json:"lines,omitempty"` // For Markdown and plain text.
}

// Read imports a file. An error means bad input: it names the cause, and never
// quotes the manuscript.
func Read(in Input) (Output, error) {
	if len(in.Data) == 0 {
		return Output{}, errors.New("the file is empty")
	}
	var report flow.Report
	source, err := text.Decode(in.Data, &report)
	if err != nil {
		return Output{}, err
	}
	out := Output{Format: "markdown"}
	if strings.EqualFold(path.Ext(in.Filename), ".txt") && !text.HasHeadings(source) {
		out.Format = "text"
	}
	out.Book, out.Lines = text.Read(source, out.Format == "markdown", &report).Assemble()
	if !slices.ContainsFunc(out.Book.Scenes, func(s manuscript.Scene) bool { return s.Text != "" }) {
		return Output{}, errors.New("the file has no text to import")
	}
	out.Notices = report.Notices()
	return out, nil
}
