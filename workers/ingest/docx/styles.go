package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

// toggle is a property that is inherited unless it is set.
type toggle int8

const (
	off toggle = -1
	on  toggle = 1
)

func toggleOf(node xmlscan.Node) toggle {
	switch node.Attr("val") {
	case "0", "false", "off", "none":
		return off
	}
	return on
}

// runFormat is the formatting of characters. A zero field is inherited.
type runFormat struct {
	style                                   string
	italic, bold, underline, struck, hidden toggle
	size                                    int // Half points.
	inserted, deleted                       bool
}

func readRunFormat(properties xmlscan.Node) (f runFormat) {
	for node := range properties.Children() {
		switch node.Name {
		case "rStyle":
			f.style = node.Attr("val")
		case "i":
			f.italic = toggleOf(node)
		case "b":
			f.bold = toggleOf(node)
		case "u":
			f.underline = toggleOf(node)
		case "strike", "dstrike":
			f.struck = cmp.Or(max(f.struck, 0), toggleOf(node))
		case "vanish":
			f.hidden = toggleOf(node)
		case "sz":
			f.size = number(node.Attr("val"))
		case "ins", "moveTo":
			f.inserted = true
		case "del", "moveFrom":
			f.deleted = true
		}
	}
	return f
}

func (f runFormat) over(base runFormat) runFormat {
	f.italic, f.bold, f.underline = cmp.Or(f.italic, base.italic), cmp.Or(f.bold, base.bold), cmp.Or(f.underline, base.underline)
	f.struck, f.hidden, f.size = cmp.Or(f.struck, base.struck), cmp.Or(f.hidden, base.hidden), cmp.Or(f.size, base.size)
	return f
}

// number reads a whole number; Google Docs writes some with a fraction.
func number(text string) int {
	whole, _, _ := strings.Cut(text, ".")
	n, _ := strconv.Atoi(whole)
	return n
}

// paragraphFormat is the formatting of a paragraph. A zero field is inherited.
type paragraphFormat struct {
	style, list, listLevel   string
	outline                  int // The level of heading, from 1; bodyLevel is no heading.
	centred, newPage, setIn  toggle
	ruled, endsSection, gone bool // It has a line under it; a page ends with it; its mark is deleted.
	changed                  bool
}

const bodyLevel = 10

func readParagraphFormat(properties xmlscan.Node) (f paragraphFormat) {
	for node := range properties.Children() {
		switch node.Name {
		case "pStyle":
			f.style = node.Attr("val")
		case "outlineLvl":
			f.outline = number(node.Attr("val")) + 1
		case "jc":
			f.centred = toggleIf(node.Attr("val") == "center")
		case "pageBreakBefore":
			f.newPage = toggleOf(node)
		case "ind":
			const leastIndent = 500 // Twentieths of a point.
			if left := cmp.Or(node.Attr("left"), node.Attr("start")); left != "" {
				f.setIn = toggleIf(number(left)-number(node.Attr("hanging")) >= leastIndent)
			}
		case "numPr":
			for part := range node.Children() {
				switch part.Name {
				case "numId":
					f.list = part.Attr("val")
				case "ilvl":
					f.listLevel = part.Attr("val")
				}
			}
		case "pBdr":
			var sides []string
			for side := range node.Children() {
				if kind := side.Attr("val"); kind != "" && kind != "nil" && kind != "none" {
					sides = append(sides, side.Name)
				}
			}
			f.ruled = len(sides) == 1 && sides[0] == "bottom"
		case "sectPr":
			f.endsSection = true
		case "rPr":
			mark := readRunFormat(node)
			f.gone, f.changed = mark.deleted, mark.deleted || mark.inserted
		}
	}
	return f
}

func toggleIf(condition bool) toggle {
	if condition {
		return on
	}
	return off
}

func (f paragraphFormat) over(base paragraphFormat) paragraphFormat {
	f.list, f.listLevel, f.outline = cmp.Or(f.list, base.list), cmp.Or(f.listLevel, base.listLevel), cmp.Or(f.outline, base.outline)
	f.centred, f.newPage, f.setIn = cmp.Or(f.centred, base.centred), cmp.Or(f.newPage, base.newPage), cmp.Or(f.setIn, base.setIn)
	f.ruled = f.ruled || base.ruled
	return f
}

// purpose is what a style is for, beyond the roles that flow knows.
type purpose uint8

const (
	ordinary purpose = iota
	quotation
	contents
	furniture // The "by" of a title page.
	findings
)

// style is a named style. Once resolved, it includes what it inherits.
type style struct {
	name, parent string
	paragraph    paragraphFormat
	run          runFormat
	role         flow.Role
	purpose      purpose
	resolved     bool
}

// styles is a document's style sheet.
type styles struct {
	byID     map[string]*style
	normal   string
	defaults runFormat
}

func (s *styles) visit(node xmlscan.Node) {
	if node.Name == "rPr" {
		s.defaults = readRunFormat(node)
	}
	if node.Name != "style" {
		return
	}
	id, defined := node.Attr("styleId"), &style{}
	if isDefault := node.Attr("default"); node.Attr("type") == "paragraph" && (isDefault == "1" || isDefault == "true") {
		s.normal = id
	}
	for child := range node.Children() {
		switch child.Name {
		case "name":
			defined.name = child.Attr("val")
		case "basedOn":
			defined.parent = child.Attr("val")
		case "pPr":
			defined.paragraph = readParagraphFormat(child)
		case "rPr":
			defined.run = readRunFormat(child)
		}
	}
	s.define(id, defined)
}

func (s *styles) define(id string, defined *style) {
	if s.byID == nil {
		s.byID = map[string]*style{}
	}
	s.byID[id] = defined
}

// get returns a resolved style. One that the file uses without defining it is
// known by its id.
func (s *styles) get(id string) *style { return s.resolve(id, 0) }

func (s *styles) resolve(id string, depth int) *style {
	found := s.byID[id]
	if found == nil {
		found = &style{run: runFormat{italic: max(toggleIf(id == "Emphasis"), 0), bold: max(toggleIf(id == "Strong"), 0)}}
		s.define(id, found)
	}
	if found.resolved {
		return found
	}
	found.resolved = true
	if found.parent != "" && depth < 32 {
		parent := s.resolve(found.parent, depth+1)
		found.paragraph, found.run = found.paragraph.over(parent.paragraph), found.run.over(parent.run)
		if parent.purpose == quotation {
			found.purpose = quotation
		}
	}
	found.interpret(cmp.Or(found.name, id))
	return found
}

// interpret reads a style's name. Word stores the names of its own styles in
// English, whatever the author's language.
func (s *style) interpret(name string) {
	name = strings.ToLower(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(name))
	stem := strings.TrimRight(name, "0123456789")
	switch level := number(name[len(stem):]); stem {
	case "heading":
		if level > 0 {
			s.paragraph.outline = level
		}
	case "chapter", "chaptertitle", "chapterheading", "chapterhead", "chapternumber", "chaptername":
		s.paragraph.outline = cmp.Or(s.paragraph.outline%bodyLevel, 1)
	case "part", "parttitle", "partheading":
		s.role = flow.PartHeading
	case "title", "booktitle":
		s.role = flow.Title
	case "subtitle", "chaptersubtitle":
		s.role = flow.Subtitle
	case "author":
		s.role = flow.Author
	case "contact":
		s.role = flow.Contact
	case "scenebreak", "sectionbreak", "separator", "sceneseparator", "ornamentalbreak", "horizontalline":
		s.role = flow.SceneBreak
	case "quote", "intensequote", "blocktext", "quotations", "blockquote", "blockquotation", "extract", "epigraph", "footnoteblocktext":
		s.purpose = quotation
	case "verse":
		s.paragraph.setIn = off
	case "toc", "tocheading", "contents", "contentsheading":
		s.purpose = contents
	case "byline":
		s.purpose = furniture
	case "findingsheading":
		s.purpose = findings
	case "hyperlink", "internetlink", "followedhyperlink":
		s.run.underline = off
	}
}

// runIn returns a run's formatting within a paragraph's style. Italic in both
// the paragraph's style and the run's gives roman, as in Word.
func (s *styles) runIn(paragraph *style, direct runFormat) runFormat {
	base := paragraph.run
	if direct.style != "" {
		named := s.get(direct.style).run
		if named.italic == on && base.italic == on {
			named.italic = off
		}
		base = named.over(base)
	}
	return direct.over(base)
}

// bodySize is the size of ordinary text, in half points.
func (s *styles) bodySize() int { return cmp.Or(s.get(s.normal).run.size, s.defaults.size, 22) }
