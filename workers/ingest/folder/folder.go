// Package folder reads a folder of scene files, which arrives as a ZIP. With an
// outline.json it is a project; without one, the files' names give the order.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/archive"
	"github.com/galley/galley/workers/ingest/docx"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/text"
)

// reader reads one folder. Its names are relative to root.
type reader struct {
	zip    *archive.Archive
	report *flow.Report
	root   string
	names  []string // In natural order.
	used   map[string]bool
}

// Read reads a folder, and names the files that it did not use.
func Read(zip *archive.Archive, report *flow.Report) (manuscript.Book, error) {
	r := &reader{zip: zip, report: report, used: map[string]bool{}}
	all := Files(zip)
	if slices.ContainsFunc(all, func(name string) bool { return extension(name) == ".scrivx" }) {
		return manuscript.Book{}, errors.New("this is a Scrivener project; compile it to .docx and import that")
	}
	r.root = findRoot(all)
	for _, name := range all {
		if inside, ok := strings.CutPrefix(name, r.root); ok {
			r.names = append(r.names, inside)
		}
	}
	slices.SortFunc(r.names, naturalOrder)
	book, err := r.readBook()
	if err != nil {
		return book, err
	}
	var unused []string
	for _, name := range all {
		inside, ok := strings.CutPrefix(name, r.root)
		if ok && !r.used[inside] || !ok && !isExport(r.root, all) {
			unused = append(unused, inside)
		}
	}
	if slices.SortFunc(unused, naturalOrder); len(unused) > 0 {
		report.Say("files_left_out", "Left out %s: %s.", flow.Amount(len(unused), "file", "files"), list(unused))
	}
	return book, nil
}

// isExport reports whether the folder is a bundle that Galley wrote, whose
// other files are copies of the project.
func isExport(root string, names []string) bool {
	bundle, ok := strings.CutSuffix(root, "project/")
	return ok && slices.Contains(names, bundle+"manifest.json")
}

// Files lists an archive without what operating systems and editors leave in it.
func Files(zip *archive.Archive) []string {
	return slices.DeleteFunc(slices.Clone(zip.Names()), func(name string) bool {
		base := strings.ToLower(path.Base(name))
		return strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/__MACOSX/") ||
			strings.HasPrefix(base, "~$") || strings.HasSuffix(base, "~") || base == "thumbs.db" || base == "desktop.ini"
	})
}

// findRoot returns the highest folder with a project's files, or else the one
// folder that holds everything.
func findRoot(names []string) string {
	root, found := "", false
	for _, name := range names {
		folder, base := path.Split(name)
		if (base == outlineFile || base == projectFile) && (!found || strings.Count(folder, "/") < strings.Count(root, "/")) {
			root, found = folder, true
		}
	}
	if found || len(names) == 0 {
		return root
	}
	top, _, nested := strings.Cut(names[0], "/")
	if nested && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, top+"/") }) && !flow.NamesChapter(top) {
		return top + "/"
	}
	return ""
}

func (r *reader) readBook() (book manuscript.Book, err error) {
	metadata, verbatim, err := r.readProject()
	if err != nil {
		return book, err
	}
	lore, err := r.readLore()
	if err != nil {
		return book, err
	}
	if slices.Contains(r.names, outlineFile) {
		book, err = r.readOutlined(metadata, verbatim)
	} else {
		book, err = r.readLoose(metadata)
	}
	book.Lore = lore
	for _, name := range []string{"cover.jpg", "cover.jpeg", "cover.png"} {
		if err == nil && book.Cover == nil && slices.Contains(r.names, name) {
			var data []byte
			data, err = r.zip.Read(r.root + name)
			book.Cover = flow.CoverOf(data)
			r.used[name] = book.Cover != nil
		}
	}
	return book, err
}

// sceneFiles lists the files that hold the story: those in a folder that is
// named for it, or else all text but notes about the book.
func (r *reader) sceneFiles() (folder string, names []string) {
	texts := slices.DeleteFunc(slices.Clone(r.names), func(name string) bool {
		return !slices.Contains([]string{".md", ".markdown", ".txt", ".text", ".docx"}, extension(name))
	})
	for _, folder := range []string{"drafts/", "manuscript/", "draft/", "chapters/", "scenes/"} {
		inside := slices.DeleteFunc(slices.Clone(texts), func(name string) bool { return !strings.HasPrefix(strings.ToLower(name), folder) })
		if len(inside) > 0 {
			return inside[0][:len(folder)], inside
		}
	}
	return "", slices.DeleteFunc(texts, func(name string) bool {
		top, _, _ := strings.Cut(strings.ToLower(name), "/")
		switch strings.TrimSuffix(top, path.Ext(top)) {
		case "readme", "license", "licence", "todo", "notes", "research", "lore", "outline", "characters", "synopsis", "trash", "checksums":
			return true
		}
		return false
	})
}

// readScene reads a file, and returns its front matter apart.
func (r *reader) readScene(name string) (*flow.Document, manuscript.Meta, error) {
	data, err := r.read(name)
	if err != nil {
		return nil, nil, err
	}
	if extension(name) == ".docx" {
		zip, err := r.zip.Inner(data)
		if err != nil {
			return nil, nil, inFile(name, err)
		}
		doc, err := docx.Read(zip, r.report)
		return doc, nil, inFile(name, err)
	}
	source, err := text.Decode(data, r.report)
	if err != nil {
		return nil, nil, inFile(name, err)
	}
	meta, body, err := text.CutFrontMatter(source)
	if err != nil {
		return nil, nil, inFile(name, err)
	}
	doc := &flow.Document{Report: r.report}
	return doc, meta, inFile(name, text.ReadBody(doc, body, 1, text.IsMarkdown(name, body)))
}

func (r *reader) read(name string) ([]byte, error) {
	r.used[name] = true
	return r.zip.Read(r.root + name)
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.200q cannot be read: %w", name, err)
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// list names the first few of some files or ids.
func list(names []string) string {
	const most = 20
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = fmt.Sprintf("%.100s", flow.Clean(names[i]))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}

// naturalOrder sorts paths as a person would, a folder at a time.
func naturalOrder(a, b string) int {
	return cmp.Or(slices.CompareFunc(strings.Split(strings.TrimSuffix(a, path.Ext(a)), "/"), strings.Split(strings.TrimSuffix(b, path.Ext(b)), "/"), flow.CompareNames), cmp.Compare(a, b))
}
