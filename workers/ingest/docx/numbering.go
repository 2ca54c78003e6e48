package docx

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

// numbering writes out Word's automatic numbers and bullets. They may be all
// that a heading has, as in "Chapter %1", or be the dashes of dialogue.
type numbering struct {
	patterns map[string]*list // By abstractNumId.
	lists    map[string]*list // By numId.
}

type list [9]struct {
	format, pattern string
	start, seen     int
}

func (n *numbering) visit(node xmlscan.Node) {
	if n.lists == nil {
		n.patterns, n.lists = map[string]*list{}, map[string]*list{}
	}
	switch node.Name {
	case "abstractNum":
		pattern := new(list)
		pattern.read(node)
		n.patterns[node.Attr("abstractNumId")] = pattern
	case "num":
		id := node.Attr("numId")
		for child := range node.Children() {
			if child.Name == "abstractNumId" {
				n.lists[id] = n.patterns[child.Attr("val")]
			} else if child.Name == "lvlOverride" && n.lists[id] != nil {
				own := *n.lists[id]
				own.readLevel(child)
				n.lists[id] = &own
			}
		}
	}
}

func (l *list) read(node xmlscan.Node) {
	for child := range node.Children() {
		if child.Name == "lvl" {
			l.readLevel(child)
		}
	}
}

func (l *list) readLevel(node xmlscan.Node) {
	level := &l[levelIndex(node.Attr("ilvl"))]
	for property := range node.Descendants() {
		switch value := property.Attr("val"); property.Name {
		case "start", "startOverride":
			level.start = number(value)
		case "numFmt":
			level.format = value
		case "lvlText":
			level.pattern = flow.Clean(value[:min(len(value), 100)])
		}
	}
}

func levelIndex(text string) int { return min(max(number(text), 0), len(list{})-1) }

// next counts a paragraph and returns its marker, or "".
func (n *numbering) next(format paragraphFormat) string {
	l, at := n.lists[format.list], levelIndex(format.listLevel)
	if l == nil {
		return ""
	}
	l[at].seen++
	for deeper := at + 1; deeper < len(l); deeper++ {
		l[deeper].seen = 0
	}
	marker := strings.ToValidUTF8(l[at].pattern, "")
	if l[at].format == "bullet" && (marker == "o" || strings.ContainsFunc(marker, isPrivate)) {
		return "•"
	}
	for i, level := range l[:at+1] {
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), numeral(level.start+max(level.seen-1, 0), level.format))
	}
	return strings.TrimSpace(marker)
}

func isPrivate(r rune) bool { return unicode.Is(unicode.Co, r) }

func numeral(n int, format string) string {
	switch {
	case format == "none":
		return ""
	case n < 1 || n > 399:
	case format == "upperRoman":
		return roman(n)
	case format == "lowerRoman":
		return strings.ToLower(roman(n))
	case format == "upperLetter":
		return strings.Repeat(string(rune('A'+(n-1)%26)), (n+25)/26)
	case format == "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case format == "cardinalText" && n < 100:
		return cardinal(n)
	}
	return strconv.Itoa(n)
}

func roman(n int) string {
	tens := [...]string{"", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"}
	units := [...]string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}
	return strings.Repeat("C", n/100) + tens[n/10%10] + units[n%10]
}

func cardinal(n int) string {
	small := strings.Fields("One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen")
	if n < 20 {
		return small[n-1]
	}
	word := strings.Fields("Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety")[n/10-2]
	if n%10 > 0 {
		word += "-" + small[n%10-1]
	}
	return word
}
