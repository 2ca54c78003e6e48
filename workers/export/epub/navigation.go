package epub

import (
	"slices"

	"github.com/galley/galley/workers/export/archive"
	"github.com/galley/galley/workers/export/edition"
)

// walk visits the divisions as a tree, in which a part holds its chapters.
func (w *writer) walk(enter func(index int, d edition.Division), leave func(isPart bool)) {
	for i, division := range w.Divisions {
		enter(i, division)
		if division.Kind != edition.KindPart {
			leave(false)
		}
		if division.InPart && (i+1 == len(w.Divisions) || !w.Divisions[i+1].InPart) {
			leave(true)
		}
	}
}

// start is the index of the division that a reader should open at.
func (w *writer) start() int {
	return max(0, slices.IndexFunc(w.Divisions, func(d edition.Division) bool {
		matter, _ := semantics(d.Kind)
		return matter == "bodymatter"
	}))
}

func (w *writer) navigation() {
	w.document("contents", w.Labels.Contents, "frontmatter", func() {
		w.Printf(`<nav epub:type="toc" role="doc-toc" id="toc">`+"\n<h1>%s</h1>\n<ol>\n", w.Labels.Contents)
		w.walk(func(i int, d edition.Division) {
			w.Printf(`<li><a href="%s.xhtml">%s</a>`, divisionName(i), d.Name)
			if d.Kind == edition.KindPart {
				w.WriteString("\n<ol>\n")
			}
		}, func(isPart bool) {
			if isPart {
				w.WriteString("</ol>")
			}
			w.WriteString("</li>\n")
		})
		w.WriteString("</ol>\n</nav>\n" + `<nav epub:type="landmarks" class="landmarks" hidden="hidden">` + "\n<ol>\n")
		const landmark = `<li><a epub:type="%s" href="%s">%s</a></li>` + "\n"
		if w.cover.name != "" {
			w.Printf(landmark, "cover", "cover.xhtml", w.Labels.Cover)
		}
		w.Printf(landmark, "titlepage", "title.xhtml", w.Labels.TitlePage)
		w.Printf(landmark, "toc", "contents.xhtml#toc", w.Labels.Contents)
		w.Printf(landmark, "bodymatter", divisionName(w.start())+".xhtml", w.Divisions[w.start()].Name)
		w.WriteString("</ol>\n</nav>\n")
	})
}

func (w *writer) ncx() {
	w.WriteString(archive.Declaration)
	w.Printf(`<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1" xml:lang="%s">
<head><meta name="dtb:uid" content="%s"/></head>
<docTitle><text>%s</text></docTitle>
<navMap>
`, w.Language, w.identifier(), w.Title)
	w.walk(func(i int, d edition.Division) {
		w.Printf(`<navPoint id="%[1]s" playOrder="%d"><navLabel><text>%s</text></navLabel><content src="%[1]s.xhtml"/>`,
			divisionName(i), i+1, d.Name)
	}, func(bool) { w.WriteString("</navPoint>\n") })
	w.WriteString("</navMap>\n</ncx>\n")
	w.save("toc.ncx")
}
