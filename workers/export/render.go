// Package export turns a snapshot into finished books. Render is the engine;
// each format has a package of its own beneath this one.
package export

import (
	"fmt"
	"time"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/export/edition"
	"github.com/galley/galley/workers/export/epub"
	"github.com/galley/galley/workers/export/markdown"
)

// Input asks for a book in one format. The same Input gives the same bytes.
type Input struct {
	Book     manuscript.Book      `json:"book"`
	Target   string               `json:"target"`
	Template string               `json:"template"`
	Findings []manuscript.Finding `json:"findings"` // printed only under Review or Appendix
	Review   bool                 `json:"review"`
	Appendix bool                 `json:"appendix"`
	Modified time.Time            `json:"modified"`
}

// Output is the files of one format.
type Output struct {
	Files   []File              `json:"files"`
	Notices []manuscript.Notice `json:"notices"`
}

// File is a finished file.
type File struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Render writes the book in the format that in.Target names.
func Render(in Input) (Output, error) {
	e, err := edition.New(in.Book, in.Modified)
	if err != nil {
		return Output{}, err
	}
	if in.Appendix {
		e.AppendFindings(in.Findings)
	}
	file := File{Name: "book." + in.Target}
	switch in.Target {
	case "md":
		file.MediaType = "text/markdown; charset=utf-8"
		file.Data, err = markdown.Book(e, in.Book.Metadata)
	case "epub":
		file.MediaType = epub.MediaType
		file.Data, err = epub.Write(e)
	default:
		err = fmt.Errorf("there is no export target %.40q; use md or epub", in.Target)
	}
	if err != nil {
		return Output{}, err
	}
	return Output{Files: []File{file}, Notices: e.Notices}, nil
}
