package typeset

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley/galley/workers/export/pdf"
	"github.com/galley/galley/workers/export/typeface"
)

// piece is something on a line: a word, a part of one, or a space.
type piece struct {
	word       *typeface.Word
	size, rise float32
	isSpace    bool
	divided    bool   // It extracts as reading, not as its glyphs.
	reading    string // the whole word for its first part, and nothing for the rest
}

// drawRows draws a page's text and notes, with the text's left edge at x.
func (t *typesetter) drawRows(out *pdf.Page, pg page, x float32) {
	for _, r := range pg.rows {
		t.drawRow(out, r, x)
	}
	if len(pg.notes) > 0 {
		out.Mark(nil)
		out.Rule(x, t.top+pg.notes[0].top-0.3*t.size, 5*t.size)
	}
	for _, r := range pg.notes {
		t.drawRow(out, r, x)
	}
}

func (t *typesetter) drawRow(out *pdf.Page, r row, x float32) {
	const capitalHeight = 0.68
	top := t.top + r.top
	baseline := top + (r.leading+capitalHeight*r.size)/2
	if r.rule > 0 {
		out.Mark(nil)
		out.Rule(x+(t.measure()-r.rule)/2, top+r.leading/2, r.rule)
	}
	if len(r.atoms) == 0 && r.aside == nil {
		return
	}
	if r.line.from == (cut{}) && (len(t.structure) == 0 || t.structure[len(t.structure)-1] != r.element) {
		t.structure = append(t.structure, r.element)
	}
	out.Mark(r.element)
	end := x
	if len(r.atoms) > 0 {
		end = t.drawLine(out, r, x, baseline)
	}
	if r.line.last && r.unseen != nil {
		out.Unseen(func() { out.Show(r.unseen.Glyphs, r.size, 0) })
	}
	if r.line.last && r.aside != nil {
		out.MoveTo(x+t.measure()-r.asideMargin()-scaled(r.aside.Width, r.size), baseline)
		out.Show(r.aside.Glyphs, r.size, 0)
	}
	if right := x + t.measure() - r.right + 0.6*r.size; r.line.last && r.leader && end+r.size < right {
		out.Mark(nil)
		out.Dots(end+0.6*r.size, right, baseline-0.4, 0.55*r.size)
	}
	if r.target != nil {
		out.Link(x, top, t.measure(), r.leading, r.target)
	}
}

// asideMargin mirrors the margin of the contents, whose folios are asides.
func (p *paragraph) asideMargin() float32 { return max(0, p.right-folioColumn*p.size) }

// drawLine returns where the line ends, if it starts at the left margin.
func (t *typesetter) drawLine(out *pdf.Page, r row, x, baseline float32) (end float32) {
	const loosest = 1.2 // ems: a line that needs wider spaces is left short instead
	pieces := t.piecesOf(r)
	gap, spaces := t.spaceIn(r.paragraph), float32(0)
	indent := r.indentAt(r.line.from)
	slack := t.measure() - r.left - r.right - indent
	for _, p := range pieces {
		if p.isSpace {
			slack, spaces = slack-gap, spaces+1
		} else {
			slack -= scaled(p.word.Width, p.size)
		}
	}
	if !r.line.last {
		slack += r.overhang(lastByte(pieces[len(pieces)-1].word.Text))
	}
	if r.align == justified && spaces > 0 && (slack < 0 || !r.line.last && slack/spaces < loosest*r.size) {
		gap, slack = gap+slack/spaces, 0
	}
	end = x + t.measure() - r.right - slack
	switch {
	case r.align == centred:
		x += r.left + slack/2
	case t.rightToLeft:
		x += r.right + slack
	default:
		x += r.left + indent
	}
	if last := &pieces[len(pieces)-1]; !last.divided && lastByte(last.word.Text) == '-' {
		last.divided, last.reading = true, readable(last.word.Text)
	}
	t.reorder(pieces)
	out.MoveTo(x, baseline)
	for _, p := range pieces {
		if p.divided {
			out.Reading(p.reading, func() { out.Show(p.word.Glyphs, p.size, p.rise) })
			continue
		}
		out.Show(p.word.Glyphs, p.size, p.rise)
		if p.isSpace {
			out.Skip(gap - scaled(p.word.Width, p.size))
		}
	}
	return end
}

// piecesOf returns memory that the next call uses again.
func (t *typesetter) piecesOf(r row) []piece {
	pieces, from, to := t.pieces[:0], r.line.from, r.line.to
	end := to.atom
	if to.offset > 0 {
		end++
	}
	for i := from.atom; i < end; i++ {
		a := r.atoms[i]
		p := piece{word: a.word, size: r.sizeOf(a)}
		if a.mark {
			p.rise = markRise * r.size
		}
		text := a.word.Text
		if i == to.atom {
			text, p.divided, p.reading = text[:to.offset], true, readable(text)
			if to.addsHyphen {
				text += "-"
			}
		}
		if i == from.atom && from.offset > 0 {
			text, p.divided, p.reading = text[from.offset:], true, ""
		}
		if p.divided {
			p.word = t.shaper.Shape(text, a.word.Style)
		}
		pieces = append(pieces, p)
		if a.after.isSpace() && i+1 < end {
			pieces = append(pieces, piece{word: t.blank(a.word.Style), size: r.size, isSpace: true})
		}
	}
	t.pieces = pieces
	return pieces
}

// readable adds a space to a word that ends in a hyphen of its own. At the end
// of a line, extractors would otherwise join it to the next word.
func readable(word string) string {
	if lastByte(word) == '-' {
		return word + " "
	}
	return word
}

// blank is the space that follows a word in some style.
func (t *typesetter) blank(face typeface.Style) *typeface.Word {
	if t.blanks[face] == nil {
		t.blanks[face] = t.shaper.Shape(" ", face)
	}
	return t.blanks[face]
}

// reorder puts a line's words in order from left to right. It goes word by
// word, which is right for a phrase in the other direction, though not for all
// that Unicode's bidirectional algorithm covers.
func (t *typesetter) reorder(pieces []piece) {
	if !t.rightToLeft && !slices.ContainsFunc(pieces, func(p piece) bool { return p.word.RightToLeft }) {
		return
	}
	start, end := 0, 0
	for i, p := range pieces {
		switch {
		case !strings.ContainsFunc(p.word.Text, unicode.IsLetter):
		case p.word.RightToLeft == t.rightToLeft:
			slices.Reverse(pieces[start:end])
			start = end
		case start == end:
			start, end = i, i+1
		default:
			end = i + 1
		}
	}
	slices.Reverse(pieces[start:end])
	if t.rightToLeft {
		slices.Reverse(pieces)
	}
}

// drawFurniture draws the running head and the folio. A page that opens a
// chapter has only the folio, at its foot.
func (t *typesetter) drawFurniture(out *pdf.Page, folio int, chapter string, opening bool) {
	out.Mark(nil)
	show := func(word *typeface.Word, size, along, y float32) {
		out.MoveTo(t.left(folio)+along*(t.measure()-scaled(word.Width, size)), y)
		out.Show(word.Glyphs, size, 0)
	}
	if !t.isBook() {
		show(t.shaper.Shape(t.Slug()+strconv.Itoa(folio), 0), t.size, 1, 0.65*inch)
		return
	}
	size, y := 0.86*t.size, t.top-1.2*t.leading
	number := t.shaper.Shape(strconv.Itoa(folio), typeface.OldStyleFigures)
	switch {
	case opening:
		show(number, size, 0.5, min(t.top+t.depth()+1.7*t.leading, t.height-0.54*inch))
	case folio%2 == 0:
		show(number, size, 0, y)
		show(t.runningHead(t.Title, size), size, 0.5, y)
	default:
		show(t.runningHead(chapter, size), size, 0.5, y)
		show(number, size, 1, y)
	}
}

// runningHead shortens a title until it clears the folio.
func (t *typesetter) runningHead(title string, size float32) *typeface.Word {
	const face, longest = typeface.SmallCaps | typeface.OldStyleFigures, 120
	characters := []rune(title)
	characters = characters[:min(len(characters), longest)]
	for suffix := ""; ; suffix = "…" {
		head := t.shaper.Shape(strings.TrimRight(string(characters), " ,:;")+suffix, face)
		if scaled(head.Width, size) <= t.measure()-7*size || len(characters) == 0 {
			return head
		}
		end := len(characters) - 1
		for at := end; at > end/2; at-- {
			if characters[at] == ' ' {
				end = at
				break
			}
		}
		characters = characters[:end]
	}
}
