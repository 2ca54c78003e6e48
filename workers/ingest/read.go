// Package ingest imports manuscripts. Read is its engine, a pure function from
// a file's bytes to a book; each format has a package below this one.
package ingest

import (
	"errors"
	"fmt"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/archive"
	"github.com/galley/galley/workers/ingest/docx"
	"github.com/galley/galley/workers/ingest/epub"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/folder"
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
	if err := refuseForeign(in); err != nil {
		return Output{}, err
	}
	var r reading
	read := r.text
	if archive.Is(in.Data) {
		read = r.zipped
	}
	if err := read(in); err != nil {
		return Output{}, err
	}
	if err := check(&r.Book, r.Format); err != nil {
		return Output{}, err
	}
	r.Notices = r.report.Notices()
	return r.Output, nil
}

// check refuses a book that is too large, or a document without a word. A
// project may be only an outline so far.
func check(book *manuscript.Book, format string) error {
	size := 0
	for _, scene := range book.Scenes {
		size += len(scene.Text)
	}
	switch {
	case size > flow.MaxText || max(len(book.Scenes), len(book.Chapters), len(book.Parts), len(book.Lore)) > manuscript.MaxScenes:
		return flow.ErrTooLong
	case size == 0 && (len(book.Scenes) == 0 || format != FormatFolder && format != FormatJSON):
		return errors.New("the file is empty: it has no text to import")
	}
	return nil
}

// reading is an import under way.
type reading struct {
	Output
	report flow.Report
}

func (r *reading) assemble(doc *flow.Document, err error) error {
	if err == nil {
		r.Book, r.Lines, err = doc.Assemble()
	}
	return err
}

func (r *reading) text(in Input) (err error) {
	promise := promised(in.Filename)
	if promise == FormatJSON {
		r.Format = FormatJSON
		r.Book, err = folder.ReadJSON(in.Data)
		return err
	}
	source, err := text.Decode(in.Data, &r.report)
	switch zipped := promise == FormatDOCX || promise == FormatEPUB || promise == FormatFolder; {
	case zipped && err != nil:
		return fmt.Errorf("the file is corrupt or misnamed: it is not a ZIP archive, as every %s file is", extension(in.Filename))
	case zipped && isHTML(source):
		return misnamed(in.Filename, "a web page, not a ZIP archive", ".html")
	case zipped:
		return misnamed(in.Filename, "plain text, not a ZIP archive", ".txt or .md")
	case err != nil:
		return err
	case promise == FormatHTML || promise == "" && isHTML(source):
		r.Format = FormatHTML
		return r.assemble(epub.ReadHTML(source, &r.report))
	}
	if r.Format = FormatText; text.IsMarkdown(in.Filename, source) {
		r.Format = FormatMarkdown
	}
	return r.assemble(text.Read(source, r.Format == FormatMarkdown, &r.report))
}

func (r *reading) zipped(in Input) error {
	zip, err := archive.Open(in.Data)
	if err != nil {
		return err
	}
	if files := folder.Files(zip); len(files) == 1 && (promised(files[0]) == FormatDOCX || promised(files[0]) == FormatEPUB) {
		if in.Data, err = zip.Read(files[0]); err != nil {
			return err
		}
		in.Filename = files[0]
		if err = refuseForeign(in); err != nil {
			return err
		}
		if zip, err = zip.Inner(in.Data); err != nil {
			return err
		}
	}
	switch promise := promised(in.Filename); {
	case docx.Is(zip) && promise != FormatDOCX && promise != FormatFolder && promise != "":
		return misnamed(in.Filename, "a Word document", ".docx")
	case docx.Is(zip):
		r.Format = FormatDOCX
		return r.assemble(docx.Read(zip, &r.report))
	case epub.Is(zip) && promise != FormatEPUB && promise != FormatFolder && promise != "":
		return misnamed(in.Filename, "an EPUB", ".epub")
	case epub.Is(zip):
		r.Format = FormatEPUB
		return r.assemble(epub.Read(zip, &r.report))
	case zip.Has("content.xml") && zip.Has("mimetype"):
		return errors.New("the file is an OpenDocument (.odt); save it as .docx and import that")
	case promise == FormatDOCX:
		return errors.New("the file is corrupt or misnamed: it is a ZIP archive without a Word document (word/document.xml) in it")
	case promise == FormatEPUB:
		return errors.New("the file is corrupt or misnamed: it is a ZIP archive without an EPUB's META-INF/container.xml in it")
	case promise != FormatFolder && promise != "":
		return misnamed(in.Filename, "a ZIP archive, binary data and not text", ".zip")
	}
	r.Format = FormatFolder
	r.Book, err = folder.Read(zip, &r.report)
	return err
}
