package typeset

import "github.com/galley/galley/workers/export/typeface"

const (
	inch       = 72
	millimetre = inch / 25.4

	literataXHeight = 507 // The sizes of books are chosen for it.
)

type purpose uint8

const (
	forScreen purpose = iota
	forPrint
	forSubmission
)

// design is a template's measurements, in points.
type design struct {
	purpose              purpose
	width, height        float32
	inside, outside, top float32
	lines                int // on a full page
	size, leading        float32
}

// designOf returns a template. Print designs keep 0.875 in inside and, folios
// included, 0.5 in elsewhere, which print-on-demand services ask for.
func designOf(template string) (design, bool) {
	switch template {
	case "screen":
		return design{forScreen, 6 * inch, 9 * inch, 0.85 * inch, 0.75 * inch, 0.95 * inch, 36, 10.2, 14.4}, true
	case "print", "print-6x9":
		return design{forPrint, 6 * inch, 9 * inch, 0.9 * inch, 0.7 * inch, 0.95 * inch, 36, 10.2, 14.4}, true
	case "print-5.5x8.5":
		return design{forPrint, 5.5 * inch, 8.5 * inch, 0.9 * inch, 0.6 * inch, 0.925 * inch, 35, 9.8, 13.8}, true
	case "print-5.25x8":
		return design{forPrint, 5.25 * inch, 8 * inch, 0.9 * inch, 0.55 * inch, 0.9 * inch, 33, 9.6, 13.6}, true
	case "print-5x8":
		return design{forPrint, 5 * inch, 8 * inch, 0.9 * inch, 0.525 * inch, 0.9 * inch, 34, 9.4, 13.2}, true
	case "print-a5":
		return design{forPrint, 148 * millimetre, 210 * millimetre, 0.9 * inch, 0.7 * inch, 0.925 * inch, 33, 10.2, 14.3}, true
	case "submission":
		return design{forSubmission, 8.5 * inch, 11 * inch, inch, inch, inch, 27, 12, 24}, true
	case "submission-a4":
		return design{forSubmission, 210 * millimetre, 297 * millimetre, inch, inch, inch, 29, 12, 24}, true
	}
	return design{}, false
}

func (d design) measure() float32 { return d.width - d.inside - d.outside }

func (d design) depth() float32 { return float32(d.lines) * d.leading }

func (d design) isBook() bool { return d.purpose != forSubmission }

// left is the left edge of the text. Odd pages are on the right.
func (d design) left(folio int) float32 {
	if folio%2 == 1 {
		return d.inside
	}
	return d.outside
}

type alignment uint8

const (
	justified alignment = iota
	ragged
	centred
)

// style is how a paragraph is set.
type style struct {
	face          typeface.Style
	size, leading float32
	align         alignment
	left, right   float32 // margins within the measure
	indent        float32 // of the first line
	turnover      float32 // the indent of a line that the author did not start
	before        float32 // space above, unless that is a page's edge
	keep          bool    // with the paragraph after
	role          string
}

func (d design) body() style {
	if !d.isBook() {
		return style{size: d.size, leading: d.leading, align: ragged, indent: inch / 2, role: "P"}
	}
	return style{face: typeface.OldStyleFigures, size: d.size, leading: d.leading, indent: 1.4 * d.size, role: "P"}
}

// display is a centred style at a multiple of the text's size.
func (d design) display(scale float32, face typeface.Style, before float32) style {
	s := d.body()
	s.align, s.indent, s.before, s.keep = centred, 0, before, true
	if d.isBook() {
		s.face, s.size, s.leading = s.face|face, scale*d.size, 1.3*scale*d.size
	}
	return s
}

func (d design) footnote() style {
	s := d.body()
	s.size *= 0.84
	s.leading, s.indent, s.role = 1.32*s.size, s.size, "Note"
	return s
}
