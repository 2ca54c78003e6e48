package epub

import (
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

// terms is what an element says that it is, in the words of epub:type.
type terms []string

// semantics gathers an element's epub:type, its ARIA role, and the classes
// that common tools use in their place.
func semantics(node xmlscan.Node, classes string) (found terms) {
	for term := range strings.FieldsSeq(node.Attr("type")) {
		found = append(found, term)
	}
	for role := range strings.FieldsSeq(node.Attr("role")) {
		found = append(found, strings.TrimPrefix(role, "doc-"))
	}
	for class := range strings.FieldsSeq(classes) {
		switch class {
		case "footnote-ref", "noteref":
			found = append(found, "noteref")
		case "footnote-back":
			found = append(found, "backlink")
		case "pagenum", "x-ebookmaker-pageno":
			found = append(found, "pagebreak")
		case "pg-boilerplate":
			found = append(found, "imprint")
		case "scene-break", "scenebreak", "ornamental-break":
			found = append(found, "scenebreak")
		case "footnotes":
			found = append(found, class)
		case "findings":
			if found.has("appendix") {
				found = append(found, class)
			}
		}
	}
	return found
}

func (t terms) has(term string) bool { return slices.Contains(t, term) }

func (t terms) any(test func(string) bool) bool { return slices.ContainsFunc(t, test) }

// division returns "part", a kind of chapter, or "".
func (t terms) division() string {
	for _, term := range t {
		switch term {
		case "part", "volume", "division":
			return "part"
		case "chapter", "prologue", "epilogue":
			return term
		}
	}
	switch {
	case t.has("frontmatter"):
		return string(manuscript.KindFront)
	case t.has("backmatter"):
		return string(manuscript.KindBack)
	}
	return ""
}

func isApparatus(term string) bool {
	switch term {
	case "cover", "titlepage", "halftitlepage", "toc", "landmarks", "page-list", "loi", "imprint", "colophon", "copyright-page":
		return true
	}
	return false
}

func isNote(term string) bool { return term == "footnote" || term == "endnote" || term == "rearnote" }

func isNoteList(term string) bool { return strings.HasSuffix(term, "s") && isNote(term[:len(term)-1]) }

func isHeading(name string) bool {
	return name == "hgroup" || len(name) == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '6'
}

func isBlock(name string) bool {
	switch name {
	case "p", "div", "section", "article", "aside", "body", "main", "header", "footer", "nav", "blockquote", "pre", "hr", "center",
		"ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "figure", "figcaption", "address":
		return true
	}
	return isHeading(name)
}

// levelOf returns the level of h1 to h6, and 0 for a group of headings.
func levelOf(name string) int { return strings.IndexByte("123456", name[1]) + 1 }
