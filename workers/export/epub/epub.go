// Package epub writes a book as an accessible EPUB 3, with the navigation and
// cover entries that EPUB 2 readers look for.
package epub

import (
	_ "embed"
	"fmt"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/export/archive"
	"github.com/galley/galley/workers/export/cover"
	"github.com/galley/galley/workers/export/edition"
)

//go:embed style.css
var styleSheet []byte

const container = archive.Declaration + `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="EPUB/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
`

// Write returns the EPUB.
func Write(e *edition.Edition) ([]byte, error) {
	w := &writer{Edition: e, zip: archive.NewWriter(e.Modified)}
	w.zip.Store("mimetype", []byte("application/epub+zip"))
	w.zip.Add("META-INF/container.xml", []byte(container))
	w.zip.Add("EPUB/style.css", styleSheet)
	w.coverPage()
	w.titlePage()
	w.copyrightPage()
	w.navigation()
	for i, division := range e.Divisions {
		w.division(i, division)
	}
	w.ncx()
	w.packageDocument()
	return w.zip.Finish()
}

type writer struct {
	*edition.Edition
	archive.XML // the file being written
	zip         *archive.Writer
	spine       []string // the documents so far, without their extension
	cover       struct{ name, mediaType string }
}

func divisionName(index int) string { return fmt.Sprintf("text-%04d", index+1) }

// save moves what has been written into the archive.
func (w *writer) save(name string) {
	w.zip.Add("EPUB/"+name, w.Bytes())
	w.Reset()
}

// document writes the next document in reading order.
func (w *writer) document(name, title, matter string, body func()) {
	w.WriteString(archive.Declaration)
	w.Printf(`<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="%[1]s" xml:lang="%[1]s" dir="%s">
<head>
<meta charset="UTF-8"/>
<title>%s</title>
<link rel="stylesheet" type="text/css" href="style.css"/>
</head>
<body epub:type="%s">
`, w.Language, w.direction(), title, matter)
	body()
	w.WriteString("</body>\n</html>\n")
	w.save(name + ".xhtml")
	w.spine = append(w.spine, name)
}

func (w *writer) direction() string {
	if w.RightToLeft() {
		return "rtl"
	}
	return "ltr"
}

func (w *writer) coverPage() {
	name, picture := "cover", w.Cover
	if picture == nil {
		name, picture = "generated-cover", &manuscript.Image{MediaType: "image/png", Data: cover.Draw(w.Title, w.Author, w.Language)}
	}
	if picture.Data == nil {
		return
	}
	w.cover.name, w.cover.mediaType = name+picture.Extension(), picture.MediaType
	w.zip.Store("EPUB/"+w.cover.name, picture.Data)
	w.document("cover", w.Labels.Cover, "frontmatter", func() {
		w.Printf(`<section epub:type="cover" class="cover"><img role="doc-cover" src="%s" alt="%s: %s"/></section>`+"\n",
			w.cover.name, w.Labels.Cover, w.Title)
	})
}

func (w *writer) titlePage() {
	w.document("title", w.Title, "frontmatter", func() {
		w.Printf(`<section epub:type="titlepage" class="titlepage">`+"\n"+`<h1 class="title">%s</h1>`+"\n", w.Title)
		w.Optional(`<p class="subtitle">%s</p>`+"\n", w.Subtitle)
		w.Optional(`<p class="author">%s</p>`+"\n", w.Author)
		w.Optional(`<p class="publisher">%s</p>`+"\n", w.Publisher)
		w.WriteString("</section>\n")
	})
}

func (w *writer) copyrightPage() {
	lines := w.Imprint()
	if len(lines) == 0 {
		return
	}
	w.document("copyright", w.Title, "frontmatter", func() {
		w.WriteString(`<section epub:type="copyright-page" class="copyright">` + "\n")
		for _, line := range lines {
			w.Printf("<p>%s</p>\n", line)
		}
		w.WriteString("</section>\n")
	})
}
