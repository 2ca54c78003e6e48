package epub

import (
	"slices"
	"strings"

	"github.com/galley/galley/workers/ingest/archive"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

// entry is a line of the book's table of contents.
type entry struct {
	title string
	depth int
	at    int // The paragraph that it points to, once that has been read.
}

// readNavigation returns the table of contents by target, as "file#fragment".
func readNavigation(zip *archive.Archive, pub *publication) (map[string]entry, error) {
	entries := map[string]entry{}
	name := pub.items[pub.navID].name
	if !zip.Has(name) {
		name = pub.items[pub.ncxID].name
	}
	if !zip.Has(name) {
		return entries, nil
	}
	source, err := zip.Text(name)
	add := func(link, title string, depth int) {
		file, fragment := archive.Resolve(name, link)
		entries[file+"#"+fragment] = entry{title: oneLine(title), depth: depth}
	}
	var walk func(parent xmlscan.Node, depth int)
	walk = func(parent xmlscan.Node, depth int) {
		title := ""
		for node := range parent.Children() {
			switch node.Name {
			case "pagelist":
			case "nav":
				if strings.Contains(node.Attr("type"), "toc") {
					walk(node, depth)
				}
			case "li", "navpoint":
				walk(node, depth+1)
			case "a":
				add(node.Attr("href"), node.Content(), depth)
			case "navlabel":
				title = node.Content()
			case "content":
				add(node.Attr("src"), title, depth)
			default:
				walk(node, depth)
			}
		}
	}
	walk(xmlscan.HTML(source).Root(), 0) // The text does not depend on it, so its faults are forgiven.
	return entries, err
}

// reach notes that the reading has come to a target of the table of contents.
func (b *book) reach(file, fragment string) {
	if found, ok := b.entries[file+"#"+fragment]; ok {
		found.at = len(b.doc.Paragraphs)
		b.reached = append(b.reached, found)
	}
}

// applyNavigation takes the headings from the table of contents, in a book
// that sets most of them as ordinary paragraphs or as pictures.
func (b *book) applyNavigation() {
	paragraphs := b.doc.Paragraphs
	b.reached = slices.DeleteFunc(b.reached, func(e entry) bool { return e.at == len(paragraphs) })
	missing := 0
	for _, found := range b.reached {
		if paragraphs[found.at].Role == flow.Text {
			missing++
		}
	}
	if missing < 2 || 2*missing <= len(b.reached) {
		return
	}
	b.doc.Paragraphs = make([]flow.Paragraph, 0, len(paragraphs)+missing)
	const longestTitlePage = 300 // Bytes.
	done := 0
	for i, found := range b.reached {
		if found.at < done || i+1 < len(b.reached) && b.reached[i+1].at == found.at {
			continue
		}
		b.doc.Paragraphs, done = append(b.doc.Paragraphs, paragraphs[done:found.at]...), found.at
		heading := flow.Plain(flow.Heading, found.title)
		if first := paragraphs[done]; first.Role == flow.Heading || first.Role == flow.PartHeading {
			heading, done = first, done+1
		} else if title, lines := typedTitle(paragraphs[done:], found.title); lines > 0 {
			heading, done = flow.Plain(flow.Heading, title), done+lines
		} else if done == 0 && !flow.NamesChapter(found.title) && (&flow.Document{Paragraphs: paragraphs[:b.reached[1].at]}).Size() < longestTitlePage {
			continue // A typed title page.
		}
		heading.Level = max(found.depth, 1)
		b.doc.Paragraphs = append(b.doc.Paragraphs, heading)
	}
	b.doc.Paragraphs = append(b.doc.Paragraphs, paragraphs[done:]...)
}

// typedTitle returns the heading that the first paragraphs spell out, and how
// many they are.
func typedTitle(paragraphs []flow.Paragraph, listed string) (title string, lines int) {
	for _, p := range paragraphs[:min(len(paragraphs), 2)] {
		line := oneLine(p.Plain())
		if p.Role != flow.Text || !strings.Contains(strings.ToLower(listed), strings.ToLower(line)) && (lines > 0 || !flow.LooksLikeHeading(line)) {
			break
		}
		title, lines = flow.JoinTitle(title, line), lines+1
	}
	return title, lines
}
