package flow

import (
	"slices"
	"strings"
	"unicode"
)

// dropContents leaves out a typed table of contents, whose lines would
// otherwise open a chapter each. A line goes only if the book repeats it.
func (d *Document) dropContents() {
	const opening = 300 // Paragraphs in which a table may start.
	var last map[string]int
	for i := 0; i < min(len(d.Paragraphs), opening); i++ {
		text, short := d.Paragraphs[i].short()
		if !short || d.Paragraphs[i].Role > Heading {
			continue
		}
		found, start, least := labelOf(text), i, 3
		switch {
		case found.division == contents && found.bare:
			start, least = i+1, 1
		case found.division == unnamed || d.Paragraphs[i].Role != Text || i+1 == len(d.Paragraphs) || d.Paragraphs[i+1].size() > longestHeading:
			continue
		}
		if last == nil {
			last = d.lastPlaces()
		}
		if end, lines := d.entries(start, last); lines >= least {
			for j := i; j < end; j++ {
				d.Paragraphs[j].Role = taken
			}
			d.Report.Count(Contents, lines)
			return
		}
	}
}

// lastPlaces maps the keys of short paragraphs to the last place of each.
func (d *Document) lastPlaces() map[string]int {
	last := map[string]int{}
	for i := range d.Paragraphs {
		if text, short := d.Paragraphs[i].short(); short && (d.Paragraphs[i].Role != Text || !sentence(text)) {
			for _, key := range entryKeys(text) {
				last[key] = i
			}
		}
	}
	return last
}

// entries returns the end and the length in lines of the run of paragraphs
// whose every line comes again later.
func (d *Document) entries(start int, last map[string]int) (end, lines int) {
	var first []string
	for end = start; end < len(d.Paragraphs) && d.Paragraphs[end].Role == Text; end++ {
		listed := strings.Split(d.Paragraphs[end].Plain(), "\n")
		for _, line := range listed {
			keys := entryKeys(strings.TrimLeft(line, "-*•+ \t"))
			again := slices.ContainsFunc(keys, func(key string) bool { return last[key] > end })
			if !again || len(first) > 0 && keys[0] == first[0] && d.beforeProse(end) {
				return end, lines
			}
			if first == nil {
				first = keys
			}
		}
		lines += len(listed)
	}
	return end, lines
}

// beforeProse reports whether prose starts within a few paragraphs.
func (d *Document) beforeProse(at int) bool {
	return slices.ContainsFunc(d.Paragraphs[at:min(at+5, len(d.Paragraphs))], func(p Paragraph) bool {
		text, short := p.short()
		return !short || text != "" && sentence(text)
	})
}

// entryKeys returns the ways in which a line of contents can match a heading:
// by its number, or by its letters without the page number.
func entryKeys(line string) []string {
	if len(line) > longestHeading {
		return nil
	}
	var keys []string
	if found := labelOf(line); found.division != unnamed && !found.doubtful {
		if found.division == numeral {
			found.division = chapter
		}
		keys = append(keys, string([]rune{rune(found.division), rune(found.number + 1)}))
	}
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, line)
	if letters != "" && letters != "chapter" {
		keys = append(keys, letters)
	}
	return keys
}
