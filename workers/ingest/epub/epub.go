// Package epub reads EPUB 2 and 3, and single HTML pages.
package epub

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/archive"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

const containerFile = "META-INF/container.xml"

// Is reports whether an archive is an EPUB.
func Is(zip *archive.Archive) bool { return zip.Has(containerFile) }

// publication is what the package document says.
type publication struct {
	name     string
	metadata manuscript.Metadata
	items    map[string]item // By id.
	spine    []string        // Ids.
	guide    map[string]string
	coverID  string
	navID    string
	ncxID    string
	authors  []string
}

type item struct{ name, mediaType string }

// Read reads a book in the order of its spine.
func Read(zip *archive.Archive, report *flow.Report) (*flow.Document, error) {
	pub, err := readPublication(zip)
	if err != nil {
		return nil, err
	}
	if err := refuseEncrypted(zip, pub); err != nil {
		return nil, err
	}
	b := newBook(report)
	b.zip, b.doc.Metadata = zip, pub.metadata
	if b.entries, err = readNavigation(zip, pub); err != nil {
		return nil, err
	}
	if cover := pub.items[pub.coverID]; zip.Has(cover.name) {
		if err := b.readCover(cover.name); err != nil {
			return nil, err
		}
	}
	for _, id := range pub.spine {
		page, listed := pub.items[id]
		switch {
		case !listed:
			return nil, archive.Corrupt(pub.name, errors.New("its spine names a file that its manifest lacks"))
		case id == pub.navID:
		case strings.HasPrefix(page.mediaType, "image/"):
			report.Count(flow.Images, 1)
		default:
			source, err := zip.Text(page.name)
			if err != nil {
				return nil, err
			}
			if strings.TrimSpace(source) == "" {
				return nil, archive.Corrupt(page.name, errors.New("it is empty"))
			}
			if err := b.readPage(page.name, source, pub.guide[page.name]); err != nil {
				return nil, archive.Corrupt(page.name, err)
			}
		}
	}
	b.applyNavigation()
	return b.doc, nil
}

// ReadHTML reads one page, such as a word processor saves.
func ReadHTML(source string, report *flow.Report) (*flow.Document, error) {
	b := newBook(report)
	return b.doc, b.readPage("", source, "")
}

func readPublication(zip *archive.Archive) (*publication, error) {
	pub := &publication{items: map[string]item{}, guide: map[string]string{}}
	err := zip.Walk(containerFile, func(node xmlscan.Node) {
		if node.Name == "rootfile" && pub.name == "" {
			pub.name, _ = archive.Resolve("", node.Attr("full-path"))
		}
	})
	if err != nil {
		return nil, err
	}
	if pub.name == "" {
		return nil, archive.Corrupt(containerFile, errors.New("it names no package document"))
	}
	err = zip.Walk(pub.name, pub.visit)
	pub.metadata.Author = strings.Join(pub.authors, ", ")
	return pub, err
}

func (pub *publication) visit(node xmlscan.Node) {
	first := func(field *string) { *field = cmp.Or(*field, oneLine(node.Content())) }
	switch m := &pub.metadata; node.Name {
	case "title":
		if strings.Contains(node.Attr("id"), "subtitle") {
			first(&m.Subtitle)
		} else {
			first(&m.Title)
		}
	case "creator":
		if name, role := oneLine(node.Content()), node.Attr("role"); name != "" && (role == "" || role == "aut") {
			pub.authors = append(pub.authors, name)
		}
	case "language":
		if first(&m.Language); m.Language == "und" {
			m.Language = ""
		}
	case "description":
		first(&m.Description)
	case "publisher":
		first(&m.Publisher)
	case "rights":
		first(&m.Rights)
	case "identifier":
		first(&m.Identifier)
	case "meta":
		if node.Attr("name") == "cover" {
			pub.coverID = cmp.Or(pub.coverID, node.Attr("content"))
		}
	case "item":
		name, _ := archive.Resolve(pub.name, node.Attr("href"))
		id, properties := node.Attr("id"), strings.Fields(node.Attr("properties"))
		pub.items[id] = item{name, node.Attr("media-type")}
		if slices.Contains(properties, "cover-image") {
			pub.coverID = id
		} else if slices.Contains(properties, "nav") {
			pub.navID = id
		}
	case "spine":
		pub.ncxID = node.Attr("toc")
	case "itemref":
		pub.spine = append(pub.spine, node.Attr("idref"))
	case "reference":
		if name, fragment := archive.Resolve(pub.name, node.Attr("href")); fragment == "" {
			pub.guide[name] = node.Attr("type")
		}
	}
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(flow.Clean(text), isBlank), " ")
}

// refuseEncrypted refuses a book whose pages are encrypted. Fonts often are,
// in a book that is otherwise open.
func refuseEncrypted(zip *archive.Archive, pub *publication) error {
	const list = "META-INF/encryption.xml"
	if !zip.Has(list) {
		return nil
	}
	locked := map[string]bool{}
	err := zip.Walk(list, func(node xmlscan.Node) {
		if node.Name == "CipherReference" {
			name, _ := archive.Resolve("", node.Attr("URI"))
			locked[name] = true
		}
	})
	if slices.ContainsFunc(pub.spine, func(id string) bool { return locked[pub.items[id].name] }) {
		return errors.New("the EPUB is encrypted (DRM); import a copy without it")
	}
	return err
}

func (b *book) readCover(name string) error {
	b.cover = name
	if path.Base(name) == "generated-cover.png" { // An export made it from the title.
		return nil
	}
	data, err := b.zip.Read(name)
	if b.doc.Cover = flow.CoverOf(data); b.doc.Cover == nil {
		b.doc.Report.Count(flow.Images, 1)
	}
	return err
}
