package folder

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/text"
)

// file is a scene file that has been read.
type file struct {
	folders []string
	name    string // As a title.
	doc     *flow.Document
	meta    manuscript.Meta
}

// readLoose joins the files into one document. A file starts a scene, or a
// chapter if it is one; a folder is a chapter, or a part if it holds chapters.
func (r *reader) readLoose(metadata manuscript.Metadata) (manuscript.Book, error) {
	base, names := r.sceneFiles()
	if len(names) == 0 {
		return manuscript.Book{}, errors.New("the folder has no .md, .txt or .docx files to import")
	}
	files := make([]file, len(names))
	total := 0
	for i, name := range names {
		doc, meta, err := r.readScene(name)
		if err != nil {
			return manuscript.Book{}, err
		}
		if total += len(doc.Paragraphs); total > flow.MaxParagraphs {
			return manuscript.Book{}, flow.ErrTooLong
		}
		files[i] = file{name: titleOf(stem(name)), doc: doc, meta: meta}
		if folder := path.Dir(name[len(base):]); folder != "." {
			files[i].folders = strings.Split(folder, "/")
		}
	}
	book := &flow.Document{Metadata: metadata, Report: r.report}
	if first := &files[0]; first.meta["id"] == nil && (len(files) == 1 || first.meta["author"] != nil || len(first.doc.Paragraphs) == 0) {
		book.Fallback, first.meta = text.Metadata(first.meta), nil
	}
	sortByOrder(files)
	chapters := areChapters(files)
	var open []string
	level := 0 // Of the heading of the innermost open folder.
	for i, f := range files {
		shared := 0
		for shared < min(len(open), len(f.folders)) && open[shared] == f.folders[shared] {
			shared++
		}
		for depth := shared; depth < len(f.folders); depth++ {
			heading := flow.Plain(flow.Heading, titleOf(f.folders[depth]))
			heading.Level, level = depth+1, depth+1
			if depth == len(f.folders)-1 && f.opensChapter() && !f.inPart() && !sameFolderHasMore(files[i:]) {
				level-- // The file's own heading stands for its folder.
			} else {
				book.Add(heading)
			}
		}
		if shared == len(f.folders) && shared < len(open) {
			level = shared
		}
		named := chapters || len(f.folders) < len(open) && shared == len(f.folders) || flow.NamesChapter(f.name) && !flow.NamesChapter(f.folder())
		f.addTo(book, named && !f.opensChapter(), level, i)
		open = f.folders
	}
	assembled, _, err := book.Assemble()
	return assembled, err
}

// sameFolderHasMore reports whether a later file in the first one's folder
// opens a chapter too, which makes the folder a part.
func sameFolderHasMore(files []file) bool {
	for _, f := range files[1:] {
		if !slices.Equal(f.folders, files[0].folders) {
			break
		}
		if f.opensChapter() {
			return true
		}
	}
	return false
}

// sortByOrder follows the front matter's order within each folder, where
// every file in it has its own.
func sortByOrder(files []file) {
	for len(files) > 0 {
		end, orders := 0, map[int]bool{}
		for ; end < len(files) && slices.Equal(files[end].folders, files[0].folders); end++ {
			if files[end].meta["order"] != nil {
				orders[files[end].meta.Int("order")] = true
			}
		}
		if len(orders) == end {
			slices.SortStableFunc(files[:end], func(a, b file) int { return a.meta.Int("order") - b.meta.Int("order") })
		}
		files = files[end:]
	}
}

// areChapters reports whether files that do not say what they are, are as
// long as chapters.
func areChapters(files []file) bool {
	const leastChapter = 12_000 // Bytes on average: some 2,000 words.
	size := 0
	for _, f := range files {
		name := strings.ToLower(f.name)
		if f.meta["id"] != nil || strings.HasPrefix(name, "sc") && flow.LooksLikeHeading(f.name) || f.opensChapter() ||
			slices.ContainsFunc(f.folders, func(folder string) bool { return !flow.NamesPart(titleOf(folder)) }) {
			return false
		}
		size += f.doc.Size()
	}
	return size/len(files) >= leastChapter
}

// folder returns the title of the file's own folder, or "".
func (f *file) folder() string {
	if len(f.folders) == 0 {
		return ""
	}
	return titleOf(f.folders[len(f.folders)-1])
}

func (f *file) inPart() bool { return flow.NamesPart(f.folder()) }

// opensChapter reports whether the file starts with a chapter's heading.
// Within a chapter's folder, only one that says so counts.
func (f *file) opensChapter() bool {
	if len(f.doc.Paragraphs) == 0 {
		return false
	}
	first := &f.doc.Paragraphs[0]
	line := first.Plain()
	if len(f.folders) > 0 && !f.inPart() {
		return flow.LooksLikeHeading(line) && flow.NamesChapter(line)
	}
	return first.Role != flow.Text && first.Role != flow.SceneBreak || flow.LooksLikeHeading(line) && (flow.NamesChapter(line) || flow.NamesPart(line))
}

// addTo appends the file to the book, under a heading of its name if it is a
// chapter that has none.
func (f *file) addTo(book *flow.Document, named bool, level, number int) {
	scene := sceneOf(f.meta)
	switch {
	case len(f.doc.Paragraphs) == 0 && f.meta == nil && !named:
		return
	case named:
		heading := flow.Plain(flow.Heading, cmp.Or(scene.Title, f.name))
		level++
		heading.Level, scene.Title = level, ""
		book.Add(heading)
	case f.opensChapter() && f.doc.Paragraphs[0].Role == flow.Text:
		f.doc.Paragraphs[0].Role, f.doc.Paragraphs[0].Level = flow.Heading, 1
	case !f.opensChapter():
		scene.Title = cmp.Or(scene.Title, f.name)
	}
	book.Add(flow.Paragraph{Role: flow.SceneBreak, Opens: &scene})
	if !named && !f.opensChapter() && len(f.folders) > 0 {
		level++ // Its headings are those of scenes.
	}
	book.Append(f.doc, level, strconv.Itoa(number))
}

// sceneOf returns the id, title and metadata in a file's front matter.
func sceneOf(meta manuscript.Meta) manuscript.Scene {
	scene := manuscript.Scene{ID: take(meta, "id"), Title: takeTitle(meta)}
	delete(meta, "order")
	if len(meta) > 0 {
		scene.Meta = meta
	}
	return scene
}

// titleOf makes a title of a name such as "03_the_storm".
func titleOf(name string) string {
	name = flow.Clean(strings.ReplaceAll(name, "_", " "))
	if !strings.Contains(name, " ") {
		name = strings.ReplaceAll(name, "-", " ")
	}
	number := strings.TrimLeft(name, "0123456789")
	if title := strings.TrimLeft(number, " .-–"); title != number && title != "" && (title[0] < '0' || title[0] > '9') {
		name = title
	}
	return strings.TrimSpace(name)
}
