package manuscript

import "sort"

// Positions answers questions about code-point offsets in one text.
type Positions struct {
	runes      []rune
	lineStarts []int
}

// PositionsIn indexes a text.
func PositionsIn(text string) Positions {
	p := Positions{runes: []rune(text), lineStarts: []int{0}}
	for i, r := range p.runes {
		if r == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		}
	}
	return p
}

// Quote returns the text at a range, and whether the range lies within it.
func (p Positions) Quote(r Range) (string, bool) {
	if r[0] < 0 || r[0] > r[1] || r[1] > len(p.runes) {
		return "", false
	}
	return string(p.runes[r[0]:r[1]]), true
}

// LineAndColumn locates an offset, counting both from 1.
func (p Positions) LineAndColumn(offset int) (line, column int) {
	line = max(sort.SearchInts(p.lineStarts, offset+1), 1)
	return line, offset - p.lineStarts[line-1] + 1
}
