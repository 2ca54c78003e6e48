package folder

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/text"
)

// readOutlined reads a project: the structure from its outline, and each
// scene's text and metadata from the draft with that id.
func (r *reader) readOutlined(metadata manuscript.Metadata, verbatim bool) (manuscript.Book, error) {
	outline, err := r.readJSON(outlineFile)
	if err != nil {
		return manuscript.Book{}, err
	}
	book := manuscript.Book{Metadata: metadata, Parts: []manuscript.Part{}}
	if err := r.readStructure(outline, &book); err != nil {
		return book, inFile(outlineFile, err)
	}
	if len(outline) > 0 {
		book.Metadata.Extra = with(book.Metadata.Extra, manuscript.MetaOutlineExtra, map[string]any(outline))
	}
	if err := r.readDrafts(&book, verbatim); err != nil {
		return book, err
	}
	adoptOrphans(&book)
	failure := arrange(&book)
	return book, inFile(outlineFile, failure)
}

func with(meta manuscript.Meta, key string, value any) manuscript.Meta {
	meta = meta.OrEmpty()
	meta[key] = value
	return meta
}

// takeRows removes a list of objects from the outline and puts it in order.
func takeRows(outline manuscript.Meta, key string) ([]manuscript.Meta, error) {
	listed, ok := outline[key].([]any)
	if !ok && outline[key] != nil {
		return nil, fmt.Errorf("%q must be a list", key)
	}
	delete(outline, key)
	rows, ordered := make([]manuscript.Meta, len(listed)), true
	for i, item := range listed {
		row, ok := item.(map[string]any)
		if !ok || row["id"] == nil {
			return nil, fmt.Errorf("entry %d of %q must be an object with an id", i+1, key)
		}
		rows[i], ordered = row, ordered && row["order"] != nil
	}
	order := func(row manuscript.Meta) float64 {
		number, _ := strconv.ParseFloat(fmt.Sprint(row["order"]), 64)
		return number
	}
	if ordered {
		slices.SortStableFunc(rows, func(a, b manuscript.Meta) int { return cmp.Compare(order(a), order(b)) })
	}
	for _, row := range rows {
		delete(row, "order")
	}
	return rows, nil
}

func (r *reader) readStructure(outline manuscript.Meta, book *manuscript.Book) error {
	var rows [3][]manuscript.Meta
	for i, key := range []string{"parts", "chapters", "scenes"} {
		var err error
		if rows[i], err = takeRows(outline, key); err != nil {
			return err
		}
	}
	for _, row := range rows[0] {
		if book.Parts = append(book.Parts, manuscript.Part{ID: take(row, "id"), Title: takeTitle(row)}); len(row) > 0 {
			r.report.Say("keys_left_out", "Left out the keys of the outline's parts other than id, order and title.")
		}
	}
	for _, row := range rows[1] {
		chapter := manuscript.Chapter{ID: take(row, "id"), Title: takeTitle(row), PartID: take(row, "part_id")}
		switch chapter.Kind = manuscript.ChapterKind(row.String("kind")); chapter.Kind {
		case manuscript.KindChapter, manuscript.KindPrologue, manuscript.KindEpilogue, manuscript.KindFront, manuscript.KindBack:
			delete(row, "kind")
		default:
			chapter.Kind = flow.KindOf(chapter.Title)
		}
		if len(row) > 0 {
			chapter.Meta = row
		}
		book.Chapters = append(book.Chapters, chapter)
	}
	for _, row := range rows[2] {
		scene := manuscript.Scene{ID: take(row, "id"), Title: takeTitle(row), ChapterID: take(row, "chapter_id")}
		if len(row) > 0 {
			scene.Meta = manuscript.Meta{manuscript.MetaOutlineExtra: map[string]any(row)}
		}
		book.Scenes = append(book.Scenes, scene)
	}
	return nil
}

// readDrafts fills the outline's scenes, and adds those that it does not list.
func (r *reader) readDrafts(book *manuscript.Book, verbatim bool) error {
	var ids flow.IDs
	waiting := make(map[string]int, len(book.Scenes))
	for i, scene := range book.Scenes {
		waiting[scene.ID] = i
		ids.Claim(scene.ID)
	}
	var unlisted, missing []string
	_, names := r.sceneFiles()
	for _, name := range names {
		draft, err := r.readDraft(name, verbatim)
		if err != nil {
			return err
		}
		at, listed := waiting[draft.ID]
		if !listed {
			if !ids.Claim(draft.ID) {
				draft.ID = ids.Next("sc")
			}
			book.Scenes, unlisted = append(book.Scenes, draft), append(unlisted, name)
			continue
		}
		delete(waiting, draft.ID)
		scene := &book.Scenes[at]
		if scene.Title != "" && draft.Title != "" && scene.Title != draft.Title {
			r.report.Count(retitled, 1)
		}
		if extra := scene.Meta[manuscript.MetaOutlineExtra]; extra != nil {
			draft.Meta = with(draft.Meta, manuscript.MetaOutlineExtra, extra)
		}
		scene.Title, scene.ChapterID = cmp.Or(scene.Title, draft.Title), cmp.Or(scene.ChapterID, draft.ChapterID)
		scene.Text, scene.Meta = draft.Text, draft.Meta
	}
	for _, scene := range book.Scenes {
		if _, ok := waiting[scene.ID]; ok {
			missing = append(missing, scene.ID)
		}
	}
	if len(unlisted) > 0 {
		r.report.Say("drafts_not_in_outline", "Added %s that the outline does not list: %s.", flow.Amount(len(unlisted), "draft", "drafts"), list(unlisted))
	}
	if len(missing) > 0 {
		r.report.Say("drafts_missing", "Found no draft for %s of the outline: %s.", flow.Amount(len(missing), "scene", "scenes"), list(missing))
	}
	return nil
}

var retitled = flow.NewTopic("titles_differ", "draft", "drafts", "Took the outline's title for %s with another.")

func (r *reader) readDraft(name string, verbatim bool) (manuscript.Scene, error) {
	read := r.readConverted
	if verbatim && extension(name) == ".md" {
		read = r.readVerbatim
	}
	meta, body, err := read(name)
	chapter := take(meta, "chapter_id")
	scene := sceneOf(meta)
	scene.ID, scene.ChapterID, scene.Text = cmp.Or(scene.ID, stem(name)), chapter, body
	return scene, err
}

func (r *reader) readVerbatim(name string) (manuscript.Meta, string, error) {
	data, err := r.read(name)
	if err != nil {
		return nil, "", err
	}
	source, err := text.Unicode(data, r.report)
	if err == nil && strings.HasPrefix(source, "---\r") { // An editor has changed the line ends.
		source, err = text.Decode(data, r.report)
	}
	if err != nil {
		return nil, "", inFile(name, err)
	}
	meta, body, err := text.CutFrontMatter(source)
	return meta, body, inFile(name, err)
}

// readConverted takes a heading at the top for the scene's title.
func (r *reader) readConverted(name string) (manuscript.Meta, string, error) {
	doc, meta, err := r.readScene(name)
	if err != nil {
		return nil, "", err
	}
	if len(doc.Paragraphs) > 0 && doc.Paragraphs[0].Role == flow.Heading {
		if heading := doc.Paragraphs[0].Plain(); cmp.Or(meta.String("title"), heading) == heading {
			meta, doc.Paragraphs = with(meta, "title", heading), doc.Paragraphs[1:]
		}
	}
	return meta, doc.Scene(), nil
}

// adoptOrphans puts the scenes that name no chapter into a last one.
func adoptOrphans(book *manuscript.Book) {
	var ids flow.IDs
	for _, chapter := range book.Chapters {
		ids.Claim(chapter.ID)
	}
	home := ""
	for i := range book.Scenes {
		if book.Scenes[i].ChapterID != "" {
			continue
		}
		if home == "" {
			home = ids.Next("ch")
			book.Chapters = append(book.Chapters, manuscript.Chapter{ID: home, Kind: manuscript.KindChapter})
		}
		book.Scenes[i].ChapterID = home
	}
}

// arrange checks a book's ids and references, and puts its scenes in the order
// of their chapters.
func arrange(book *manuscript.Book) error {
	outline, err := book.Outline().Normalised()
	if err != nil {
		return err
	}
	place := make(map[string]int, len(outline.Scenes))
	for i, scene := range outline.Scenes {
		place[scene.ID] = i
	}
	slices.SortFunc(book.Scenes, func(a, b manuscript.Scene) int { return place[a.ID] - place[b.ID] })
	book.Parts, book.Chapters = outline.Parts, outline.Chapters
	return nil
}
