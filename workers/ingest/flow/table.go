package flow

import (
	"slices"

	"github.com/galley/galley/artifacts/markup"
)

// Row returns the paragraphs of a table's row. Cells of one paragraph each are
// joined by " | ", and those that hold more stay as they are.
func Row(cells [][]Paragraph) []Paragraph {
	cells = slices.DeleteFunc(cells, func(cell []Paragraph) bool { return len(cell) == 0 })
	if len(cells) < 2 || slices.ContainsFunc(cells, func(cell []Paragraph) bool { return len(cell) > 1 || cell[0].Role != Text }) {
		return slices.Concat(cells...)
	}
	row := cells[0][0]
	for _, cell := range cells[1:] {
		row.Spans = append(append(row.Spans, markup.Span{Text: " | "}), cell[0].Spans...)
	}
	row.Literal = true
	return []Paragraph{row}
}

// Split cuts a paragraph where two line breaks come together, as they do when
// an author parts paragraphs with Shift+Enter, and drops breaks at its start.
func (p Paragraph) Split() []Paragraph {
	var pieces []Paragraph
	start, breaks, worded := 0, 0, false
	for i, span := range p.Spans {
		switch {
		case span.Break:
			breaks++
		case (&Paragraph{Block: markup.Block{Spans: p.Spans[i : i+1]}}).Empty():
		default:
			if breaks > 1 && worded && p.Role == Text {
				piece := p
				piece.Spans, p.Look = p.Spans[start:i:i], p.Look&^(NewPage|Spaced)
				pieces, start = append(pieces, piece), i
			} else if breaks > 0 && !worded {
				start = i
			}
			breaks, worded = 0, true
		}
	}
	p.Spans = p.Spans[start:]
	return append(pieces, p)
}
