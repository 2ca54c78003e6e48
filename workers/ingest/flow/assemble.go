package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
)

// Assemble finds the document's structure and returns it as a book, with the
// places of its scenes in the file if that is a text file. It uses d up.
func (d *Document) Assemble() (manuscript.Book, manuscript.SourceMap, error) {
	if len(d.Paragraphs) > MaxParagraphs || d.Size() > MaxText {
		return manuscript.Book{}, nil, ErrTooLong
	}
	for _, step := range []func(){d.takeStated, d.markBreaks, d.dropContents, d.discover, d.takeTitleHeading, d.takeTitlePage, d.rank, d.markBlankBreaks} {
		step()
		d.sweep()
	}
	m, other := &d.Metadata, d.Fallback
	m.Title, m.Author, m.Language = cmp.Or(m.Title, other.Title), cmp.Or(m.Author, other.Author), cmp.Or(m.Language, other.Language)
	m.Identifier, m.Description = cmp.Or(m.Identifier, other.Identifier), cmp.Or(m.Description, other.Description)
	m.Subtitle, m.Publisher, m.Rights = cmp.Or(m.Subtitle, other.Subtitle), cmp.Or(m.Publisher, other.Publisher), cmp.Or(m.Rights, other.Rights)
	if m.Contact = cmp.Or(m.Contact, other.Contact); m.Extra == nil {
		m.Extra = other.Extra
	}
	b := newBuilder(d)
	for i := range d.Paragraphs {
		if b.add(i); len(b.book.Scenes) > manuscript.MaxScenes {
			return manuscript.Book{}, nil, ErrTooLong
		}
	}
	b.closeChapter(len(d.Paragraphs))
	if untitled := &b.book.Chapters; len(*untitled) > 1 && (*untitled)[0].Title == "" && b.opening <= 3*shortText {
		(*untitled)[0].Kind = manuscript.KindFront
	}
	return b.book, b.sources, nil
}

// sweep removes the paragraphs that have been taken.
func (d *Document) sweep() {
	if !slices.ContainsFunc(d.Paragraphs, func(p Paragraph) bool { return p.Role == taken }) {
		return
	}
	kept, moved := d.Paragraphs[:0], make([]int, len(d.Paragraphs)+1)
	for i, p := range d.Paragraphs {
		if p.Role != taken {
			kept = append(kept, p)
		}
		moved[i+1] = len(kept)
	}
	for i := range d.Notes {
		d.Notes[i].Position = moved[d.Notes[i].Position]
	}
	d.Paragraphs = kept
}

// builder turns ranked paragraphs into a book.
type builder struct {
	*Document
	notes   *notebook
	book    manuscript.Book
	sources manuscript.SourceMap

	parts      []*Paragraph // The open part, after those that enclose it.
	partID     string       // Empty until the part has a chapter.
	inChapter  bool
	scenes     int   // In the open chapter.
	body       []int // The paragraphs of the open scene.
	sceneTitle string
	stated     manuscript.Scene // What its file says about the open scene.
	ids        IDs
	opening    int // Bytes of prose in the first chapter.
}

func newBuilder(d *Document) *builder {
	b := &builder{Document: d, notes: newNotebook(d), book: manuscript.Book{Metadata: d.Metadata, Cover: d.Cover, Parts: []manuscript.Part{}}}
	for i := range d.Paragraphs {
		if stated := d.Paragraphs[i].Opens; stated != nil && !b.ids.Claim(stated.ID) {
			stated.ID = ""
		}
	}
	return b
}

func (b *builder) add(at int) {
	switch p := &b.Paragraphs[at]; {
	case p.Role == SceneBreak:
		if b.closeScene(at); p.Opens != nil {
			b.stated = *p.Opens
		}
	case p.Role == PartHeading:
		b.closeChapter(at)
		b.openPart(p)
	case p.Role == Heading && p.Kind != "":
		b.closeChapter(at)
		if b.leavesPart(at) {
			b.closePart()
			b.parts = nil
		}
		b.openChapter(p.title(), p.Kind)
	case p.Role == Heading:
		b.closeScene(at)
		b.sceneTitle = JoinTitle(b.sceneTitle, p.title())
		b.Report.Count(sceneTitles, 1)
	default:
		if p.opensScene {
			b.closeScene(at)
		}
		if !b.inChapter && len(b.parts) > 0 {
			b.openChapter("", manuscript.KindFront) // A part's epigraph.
		} else if !b.inChapter {
			b.openChapter("", manuscript.KindChapter)
		}
		if b.body = append(b.body, at); len(b.book.Chapters) == 1 {
			b.opening += p.size()
		}
	}
}

// leavesPart reports whether a chapter stands outside the open part: it is of
// the part's own rank, or it comes after the story.
func (b *builder) leavesPart(at int) bool {
	if len(b.parts) == 0 {
		return false
	}
	p, open := &b.Paragraphs[at], b.parts[len(b.parts)-1]
	if b.partID == "" {
		return false
	}
	return p.Level < b.chapterLevelIn(open, at) || p.Level <= open.Level && (p.Kind == manuscript.KindEpilogue || p.Kind == manuscript.KindBack)
}

// chapterLevelIn returns the level of the last chapter before a place, if that
// lies below the part's.
func (b *builder) chapterLevelIn(part *Paragraph, at int) int {
	for i := at - 1; &b.Paragraphs[i] != part; i-- {
		if p := &b.Paragraphs[i]; p.Kind != "" {
			return min(p.Level, part.Level+1)
		}
	}
	return part.Level
}

func (b *builder) openPart(heading *Paragraph) {
	encloses := func(outer *Paragraph) bool {
		outerWord, _ := cutWord(outer.title())
		word, _ := cutWord(heading.title())
		return outer.Level < heading.Level || outer.Level == heading.Level && (b.partID == "" || outer != b.parts[len(b.parts)-1]) &&
			numberedDivision(outerWord) == part && numberedDivision(word) == part && !strings.EqualFold(outerWord, word)
	}
	kept := 0
	for kept < len(b.parts) && encloses(b.parts[kept]) {
		kept++
	}
	if kept < len(b.parts) {
		b.closePart()
	}
	b.parts, b.partID = append(b.parts[:kept], heading), ""
}

// closePart keeps the heading of a part that has no chapter.
func (b *builder) closePart() {
	if b.partID == "" {
		b.addPart()
	}
	b.partID = ""
}

// addPart records the open part. Nested parts become one, as in "Book I, Part II".
func (b *builder) addPart() {
	title := ""
	for _, heading := range b.parts {
		title = join(title, ", ", heading.title())
	}
	b.partID = b.ids.Next("pt")
	b.book.Parts = append(b.book.Parts, manuscript.Part{ID: b.partID, Title: title})
}

func (b *builder) openChapter(title string, kind manuscript.ChapterKind) {
	if len(b.parts) > 0 && b.partID == "" {
		b.addPart()
	}
	b.inChapter, b.scenes = true, 0
	b.book.Chapters = append(b.book.Chapters, manuscript.Chapter{ID: b.ids.Next("ch"), Title: title, Kind: kind, PartID: b.partID})
}

// closeChapter gives a chapter with no text an empty scene to write in.
func (b *builder) closeChapter(at int) {
	if at == len(b.Paragraphs) && len(b.parts) > 0 && b.partID == "" {
		b.addPart()
	}
	if b.inChapter && (len(b.body) > 0 || b.scenes == 0 || b.sceneTitle != "") {
		b.addScene(at)
	}
	b.inChapter = false
}

func (b *builder) closeScene(at int) {
	if len(b.body) > 0 {
		b.addScene(at)
	}
}

// addScene writes the open scene, which ends before the paragraph at end.
func (b *builder) addScene(end int) {
	var scene manuscript.Scene
	if len(b.body) > 0 {
		scene, b.stated = b.stated, manuscript.Scene{}
	}
	if scene.ID == "" {
		scene.ID = b.ids.Next("sc")
	}
	scene.ChapterID, scene.Title = b.book.Chapters[len(b.book.Chapters)-1].ID, cmp.Or(b.sceneTitle, scene.Title)
	text, written := b.notes.write(b.body, end)
	scene.Text = text
	if runs := trace(text, written); len(runs) > 0 {
		if b.sources == nil {
			b.sources = manuscript.SourceMap{}
		}
		b.sources[scene.ID] = runs
	}
	b.book.Scenes = append(b.book.Scenes, scene)
	b.body, b.sceneTitle = b.body[:0], ""
	b.scenes++
}

// Scene returns the whole document as the text of one scene, for a file whose
// place an outline gives. Its headings and scene breaks stay, as paragraphs.
func (d *Document) Scene() string {
	body := make([]int, 0, len(d.Paragraphs))
	for i := range d.Paragraphs {
		p := &d.Paragraphs[i]
		if p.Role == SceneBreak {
			*p = Plain(Text, "⁂")
		}
		for j := range p.Spans {
			p.Spans[j].Bold = p.Spans[j].Bold || p.Role == Heading
		}
		p.Role, body = Text, append(body, i)
	}
	text, _ := newNotebook(d).write(body, len(body))
	return text
}
