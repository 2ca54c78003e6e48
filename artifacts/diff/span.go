package diff

import "unicode/utf8"

// span is [start, end), in bytes or in tokens.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

func (s span) of(text string) string { return text[s.start:s.end] }

// change pairs a span of the old text with the span that took its place.
type change struct {
	old, new span
	// doubt covers old, and whatever else the change could as well be said to
	// lie in: nobody can tell which word of "no no no" was the one removed.
	doubt span
}

// cursor converts between bytes and code points, at a cost that grows with the
// distance from the last conversion.
type cursor struct {
	text          string
	bytes, points int
}

func (c *cursor) point(offset int) int {
	if offset >= c.bytes {
		c.points += utf8.RuneCountInString(c.text[c.bytes:offset])
	} else {
		c.points -= utf8.RuneCountInString(c.text[offset:c.bytes])
	}
	c.bytes = offset
	return c.points
}

// offset reports false if the text has no such point.
func (c *cursor) offset(point int) (int, bool) {
	for ; c.points > point && c.bytes > 0; c.points-- {
		_, size := utf8.DecodeLastRuneInString(c.text[:c.bytes])
		c.bytes -= size
	}
	for ; c.points < point && c.bytes < len(c.text); c.points++ {
		_, size := utf8.DecodeRuneInString(c.text[c.bytes:])
		c.bytes += size
	}
	return c.bytes, c.points == point
}

// commonEnds counts the elements that a and b share at the start and, of the
// rest, at the end.
func commonEnds[T comparable](a, b []T) (head, tail int) {
	limit := min(len(a), len(b))
	for head < limit && a[head] == b[head] {
		head++
	}
	for tail < limit-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
