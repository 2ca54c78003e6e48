package epub

import (
	"strings"
	"time"

	"github.com/galley/galley/workers/export/archive"
)

const accessibility = `<meta property="schema:accessMode">textual</meta>
<meta property="schema:accessModeSufficient">textual</meta>
<meta property="schema:accessibilityFeature">structuralNavigation</meta>
<meta property="schema:accessibilityFeature">tableOfContents</meta>
<meta property="schema:accessibilityFeature">readingOrder</meta>
<meta property="schema:accessibilityFeature">displayTransformability</meta>
<meta property="schema:accessibilityHazard">none</meta>
<meta property="schema:accessibilitySummary" xml:lang="en">Reflowable text with headings and a table of contents. The cover is the only image.</meta>
`

func (w *writer) identifier() string {
	if isbn := w.ISBN(); isbn != "" {
		return "urn:isbn:" + strings.NewReplacer("-", "", " ", "").Replace(isbn)
	}
	if w.Identifier != "" {
		return w.Identifier
	}
	return "urn:uuid:" + w.UUID()
}

func (w *writer) packageDocument() {
	w.WriteString(archive.Declaration)
	w.Printf(`<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id" xml:lang="%s">`+"\n", w.Language)
	w.metadata()
	w.WriteString(`<manifest>
<item id="style" href="style.css" media-type="text/css"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
`)
	if w.cover.name != "" {
		w.Printf(`<item id="cover-image" href="%s" media-type="%s" properties="cover-image"/>`+"\n", w.cover.name, w.cover.mediaType)
	}
	for _, name := range w.spine {
		w.Printf(`<item id="%[1]s-page" href="%[1]s.xhtml" media-type="application/xhtml+xml"`, name)
		if name == "contents" {
			w.WriteString(` properties="nav"`)
		}
		w.WriteString("/>\n")
	}
	w.Printf("</manifest>\n"+`<spine toc="ncx" page-progression-direction="%s">`+"\n", w.direction())
	for _, name := range w.spine {
		w.Printf(`<itemref idref="%s-page"/>`+"\n", name)
	}
	w.WriteString("</spine>\n</package>\n")
	w.save("package.opf")
}

func (w *writer) metadata() {
	w.Printf(`<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">%s</dc:identifier>
<dc:title id="title">%s</dc:title>
<meta refines="#title" property="title-type">main</meta>
<dc:language>%s</dc:language>
<meta property="dcterms:modified">%s</meta>
`, w.identifier(), w.Title, w.Language, w.Modified.Format(time.RFC3339))
	w.Optional(`<dc:title id="subtitle">%s</dc:title>
<meta refines="#subtitle" property="title-type">subtitle</meta>
`, w.Subtitle)
	w.Optional(`<dc:creator id="author">%s</dc:creator>
<meta refines="#author" property="role" scheme="marc:relators">aut</meta>
`, w.Author)
	w.Optional("<dc:description>%s</dc:description>\n", w.Description)
	w.Optional("<dc:publisher>%s</dc:publisher>\n", w.Publisher)
	w.Optional("<dc:rights>%s</dc:rights>\n", w.Rights)
	if w.cover.name != "" {
		w.WriteString(`<meta name="cover" content="cover-image"/>` + "\n")
	}
	w.WriteString(accessibility + "</metadata>\n")
}
