// Package typeset makes a book's pages and writes them as a PDF.
//
// It works a chapter at a time. Text becomes atoms, atoms become the lines of
// paragraphs, and lines are poured into pages, where a paragraph may be made a
// line longer or shorter to keep a page full and free of widows and orphans.
package typeset

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/galley/galley/workers/export/edition"
	"github.com/galley/galley/workers/export/hyphen"
	"github.com/galley/galley/workers/export/linebreak"
	"github.com/galley/galley/workers/export/pdf"
	"github.com/galley/galley/workers/export/typeface"
)

type typesetter struct {
	*edition.Edition
	design
	shaper      *typeface.Shaper
	patterns    *hyphen.Patterns
	wordSpace   float32 // in ems
	rightToLeft bool

	doc       *pdf.Document
	pages     []*pdf.Page
	structure []*pdf.Element

	divided map[*typeface.Word][]division
	blanks  [typeface.Styles]*typeface.Word
	breaker linebreak.Breaker
	points  []linebreak.Point
	cuts    []cut // of each point
	pieces  []piece
}

// entry is a division and the page that it starts on.
type entry struct {
	edition.Division
	folio int
	page  *pdf.Page
}

// Write returns the book as a PDF, in the user's font files if there are any.
// It adds to the edition's notices whatever could not be set as asked.
func Write(e *edition.Edition, template string, fonts [][]byte) (_ []byte, err error) {
	defer func() {
		if len(fonts) > 0 && recover() != nil { // The shaper trusts a font's tables.
			err = errors.New("the book could not be set in your font, which seems to be damaged")
		}
	}()
	t, err := newTypesetter(e, template, fonts)
	if err != nil {
		return nil, err
	}
	// The text comes first, because the contents must know its pages.
	entries := t.bodyMatter()
	body, bodyStructure := t.pages, t.structure
	t.pages, t.structure = nil, nil
	if err := t.frontMatter(entries); err != nil {
		return nil, err
	}
	contents := pdf.Contents{
		Title: e.Title, Author: e.Author, Subject: e.Description, Language: e.Language, Modified: e.Modified,
		FrontPages: len(t.pages), Pages: append(t.pages, body...), Structure: append(t.structure, bodyStructure...),
	}
	if t.purpose != forPrint {
		contents.Bookmarks = bookmarks(entries)
	}
	t.report(len(fonts) > 0, len(contents.Pages))
	return t.doc.Finish(contents), nil
}

func newTypesetter(e *edition.Edition, template string, fonts [][]byte) (*typesetter, error) {
	d, ok := designOf(template)
	if !ok {
		return nil, fmt.Errorf("there is no template %.40q", template)
	}
	t := &typesetter{Edition: e, design: d, rightToLeft: e.RightToLeft(), divided: map[*typeface.Word][]division{}}
	families := []*typeface.Family{typeface.LiberationSerif(), typeface.Literata()}
	if d.isBook() {
		families[0], families[1], t.patterns = families[1], families[0], hyphen.For(e.Language)
	}
	if len(fonts) > 0 {
		own, err := typeface.Load(fonts)
		if err != nil {
			return nil, err
		}
		if small := own.XHeight(); d.isBook() && small > 0 { // At one size, a Garamond looks much smaller than Literata.
			t.size *= min(max(float32(math.Sqrt(float64(literataXHeight/small))), 1), 1.15)
		}
		families = append([]*typeface.Family{own}, families...)
	}
	t.shaper = typeface.NewShaper(e.Language, families...)
	t.wordSpace = max(scaled(t.blank(0).Width, 1), minSpace)
	t.doc = pdf.New(d.width, d.height, t.shaper)
	return t, nil
}

func (t *typesetter) newPage() *pdf.Page {
	t.pages = append(t.pages, t.doc.NewPage())
	return t.pages[len(t.pages)-1]
}

// toRecto adds a blank page if the next would be on the left of a printed book.
func (t *typesetter) toRecto() {
	if t.purpose == forPrint && len(t.pages)%2 == 1 {
		t.newPage().Close()
	}
}

func (t *typesetter) bodyMatter() []entry {
	entries := make([]entry, len(t.Divisions))
	for i, division := range t.Divisions {
		isPart := division.Kind == edition.KindPart
		if isPart || i > 0 && t.Divisions[i-1].Kind == edition.KindPart {
			t.toRecto()
		}
		first := len(t.pages) + 1
		head := division.Heading().Name
		if head == "" {
			head = t.Title
		}
		for n, pg := range t.paginate(t.flow(division), first) {
			out := t.newPage()
			if n > 0 || !t.isBook() {
				t.drawFurniture(out, first+n, head, false)
			}
			t.drawRows(out, pg, t.left(first+n))
			if n == 0 && t.isBook() && !isPart {
				t.drawFurniture(out, first, head, true)
			}
			out.Close()
		}
		entries[i] = entry{division, first, t.pages[first-1]}
	}
	if t.purpose == forPrint { // Printers put their own mark on a blank last page.
		t.newPage().Close()
		t.toRecto()
	}
	return entries
}

func bookmarks(entries []entry) (top []pdf.Bookmark) {
	for _, e := range entries {
		siblings := &top
		if e.InPart {
			siblings = &top[len(top)-1].Children
		}
		*siblings = append(*siblings, pdf.Bookmark{Title: e.Name, Page: e.page})
	}
	return top
}

func (t *typesetter) report(ownFont bool, pages int) {
	const thickest = 828 // pages that the inside margin allows for
	if missing := t.shaper.Missing(); len(missing) > 0 {
		t.Notify("missing_glyphs", "The PDF shows boxes for characters that its fonts lack: %s. Supply a font that has them.", describe(missing))
	}
	if borrowed := t.shaper.Borrowed(); ownFont && len(borrowed) > 0 {
		t.Notify("fallback_glyphs", "Your font lacks these characters, so a built-in font sets them in the PDF: %s.", describe(borrowed))
	}
	if imitated := t.shaper.Imitated(); imitated != 0 {
		t.Notify("imitated_style", "The PDF imitates %s, because no font file was given for it.", [...]string{"", "italic", "bold", "italic and bold"}[imitated])
	}
	if t.isBook() && t.patterns == nil {
		t.Notify("no_hyphenation", "Galley has no hyphenation patterns for the language %q, so the PDF divides words only at their own hyphens.", t.Language)
	}
	if t.rightToLeft {
		t.Notify("right_to_left", "The PDF's lines run from right to left, but its pages are laid out for a spine on the left.")
	}
	if t.purpose == forPrint && pages > thickest {
		t.Notify("too_many_pages", "The PDF has %d pages, and its inside margin allows for %d. Choose a larger trim, or export it in volumes.", pages, thickest)
	}
}

func describe(characters []rune) string {
	const most = 12
	var names []string
	for _, r := range characters[:min(len(characters), most)] {
		if unicode.IsGraphic(r) {
			names = append(names, fmt.Sprintf("%c (%U)", r, r))
		} else {
			names = append(names, fmt.Sprintf("%U", r))
		}
	}
	if len(characters) > most {
		names = append(names, fmt.Sprintf("and %d more", len(characters)-most))
	}
	return strings.Join(names, ", ")
}
