package typeset

import (
	"fmt"
	"strconv"

	"github.com/galley/galley/workers/export/edition"
	"github.com/galley/galley/workers/export/pdf"
	"github.com/galley/galley/workers/export/typeface"
)

// folioColumn is the room for a page number in the contents, in ems.
const folioColumn = 3

// frontMatter sets the pages before the first chapter.
func (t *typesetter) frontMatter(entries []entry) error {
	if !t.isBook() {
		t.plainPages(t.submissionTitle())
		return nil
	}
	if t.purpose == forScreen && t.Cover != nil {
		out := t.newPage()
		picture := &pdf.Element{Role: "Figure", Description: t.Labels.Cover + ": " + t.Title}
		t.structure = append(t.structure, picture)
		out.Mark(picture)
		if err := out.Picture(t.Cover.Data); err != nil {
			return fmt.Errorf("the cover cannot be read: %w", err)
		}
		out.Close()
	}
	if t.purpose == forPrint {
		t.plainPages([]*paragraph{t.text(t.Title, t.display(1.3, typeface.SmallCaps, 7*t.leading))})
		t.toRecto()
	}
	t.plainPages(t.titlePage())
	if imprint := t.imprint(); len(imprint) > 0 {
		t.plainPages(imprint)
	}
	if len(entries) > 1 {
		t.toRecto()
		t.plainPages(t.contents(entries))
	}
	t.toRecto()
	return nil
}

// plainPages sets a flow with no running head or folio.
func (t *typesetter) plainPages(flow []*paragraph) {
	for _, pg := range t.paginate(flow, len(t.pages)+1) {
		out := t.newPage()
		t.drawRows(out, pg, t.left(len(t.pages)))
		out.Close()
	}
}

func (t *typesetter) titlePage() []*paragraph {
	flow := []*paragraph{t.text(t.Title, t.display(2.5, 0, 6*t.leading))}
	if t.Subtitle != "" {
		flow = append(flow, t.text(t.Subtitle, t.display(1.3, typeface.Italic, 0.8*t.leading)))
	}
	if t.Author != "" {
		flow = append(flow, t.rule(1.3*t.leading), t.text(t.Author, t.display(1.4, typeface.SmallCaps, 1.3*t.leading)))
	}
	if t.Publisher != "" {
		flow = append(flow, t.text(t.Publisher, t.display(0.95, typeface.SmallCaps, 0)))
		flow[len(flow)-1].before = max(t.leading, t.roomBelow(flow)-2*t.leading)
	}
	return flow
}

func (t *typesetter) imprint() (flow []*paragraph) {
	for _, line := range t.Imprint() {
		flow = append(flow, t.text(line, t.display(0.8, 0, t.leading/3)))
	}
	if len(flow) > 0 {
		flow[0].before = max(0, t.roomBelow(flow))
	}
	return flow
}

// roomBelow is what a flow leaves of its page.
func (t *typesetter) roomBelow(flow []*paragraph) float32 {
	room := t.depth()
	for _, p := range flow {
		room -= p.before + float32(len(p.lines))*p.leading
	}
	return room
}

func (t *typesetter) contents(entries []entry) []*paragraph {
	flow := t.heading(edition.Division{Title: t.Labels.Contents})
	opening := t.openingSpace(flow)
	for i, e := range entries {
		s := t.body()
		s.align, s.indent, s.turnover = ragged, 0, 1.5*t.size
		s.left, s.right = 1.5*t.size, (1.5+folioColumn)*t.size
		switch {
		case e.Kind == edition.KindPart:
			s.face, s.before, s.keep = s.face|typeface.SmallCaps, t.leading, true
		case e.InPart:
			s.left += 1.2 * t.size
		case i > 0 && entries[i-1].InPart:
			s.before = t.leading
		}
		if i == 0 {
			s.before = opening
		}
		p := t.text(e.Name, s)
		p.aside, p.leader = t.shaper.Shape(strconv.Itoa(e.folio), typeface.OldStyleFigures), true
		if t.purpose == forScreen {
			p.target = e.page
		}
		flow = append(flow, p)
	}
	return flow
}

func (t *typesetter) submissionTitle() []*paragraph {
	address := t.body()
	address.indent, address.leading, address.right = 0, 1.2*t.size, folioColumn*t.size
	var flow []*paragraph
	for _, line := range t.ContactLines() {
		flow = append(flow, t.text(line, address))
	}
	if len(flow) == 0 {
		flow = append(flow, t.text("", address))
	}
	flow[0].aside = t.shaper.Shape(t.RoundedLength(), 0)
	middle := t.height/2 - t.top - 1.5*t.leading - (t.depth() - t.roomBelow(flow))
	flow = append(flow, t.text(t.Title, t.display(1, 0, max(t.leading, middle))))
	if t.Subtitle != "" {
		flow = append(flow, t.text(t.Subtitle, t.display(1, 0, 0)))
	}
	if t.Author != "" {
		flow = append(flow, t.text(t.Labels.By+" "+t.Author, t.display(1, 0, 0)))
	}
	return flow
}
