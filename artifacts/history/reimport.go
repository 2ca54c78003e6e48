package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
)

// Import replaces the manuscript with book, and returns it as it is stored:
// the same scenes in the same order, under the project's ids.
//
// Scenes, chapters and parts that match ones already there take their ids, and
// no other takes an id that the project has ever used. What a file cannot say
// is kept: lore, the cover, and metadata and scene titles that it leaves out.
func (d *Draft) Import(ctx context.Context, book manuscript.Book) (manuscript.Book, error) {
	if _, err := book.Outline().Normalised(); err != nil {
		return book, err
	}
	old, whole, err := d.salvage(ctx) // Importing again is one way to mend damage.
	if err != nil {
		return book, err
	}
	d.Tree = whole
	book.Parts, book.Chapters, book.Scenes = slices.Clone(book.Parts), slices.Clone(book.Chapters), slices.Clone(book.Scenes)
	parts, chapters, scenes := match(old, book)

	partIDs := d.assignIDs(PartPrefix, partIDsOf(old), partIDsOf(book), parts)
	for i := range book.Parts {
		book.Parts[i].ID = partIDs[book.Parts[i].ID]
	}
	newChapterIDs := d.assignIDs(ChapterPrefix, chapterIDs(old.Chapters), chapterIDs(book.Chapters), chapters)
	for i := range book.Chapters {
		chapter := &book.Chapters[i]
		chapter.ID, chapter.PartID = newChapterIDs[chapter.ID], partIDs[chapter.PartID]
		if was, ok := chapters.old[i]; ok {
			chapter.Meta = overlaid(old.Chapters[was].Meta, chapter.Meta)
		}
	}
	sceneIDs := d.assignIDs(ScenePrefix, old.Outline().SceneIDs(), book.Outline().SceneIDs(), scenes)
	for i := range book.Scenes {
		scene := &book.Scenes[i]
		scene.ID, scene.ChapterID = sceneIDs[scene.ID], newChapterIDs[scene.ChapterID]
		if was, ok := scenes.old[i]; ok {
			scene.Title, scene.Meta = cmp.Or(scene.Title, old.Scenes[was].Title), overlaid(old.Scenes[was].Meta, scene.Meta)
		}
	}
	book.Metadata, book.Cover = overlaidMetadata(old.Metadata, book.Metadata), cmp.Or(book.Cover, old.Cover)
	book.Lore = d.overlaidLore(old.Lore, book.Lore)
	return book, d.SetBook(ctx, book)
}

// assignIDs maps each incoming id to the project's.
func (d *Draft) assignIDs(prefix string, old, incoming []string, matched pairs) map[string]string {
	inUse := indexOf(old)
	ids := make(map[string]string, len(incoming))
	for i, id := range incoming {
		if was, ok := matched.old[i]; ok {
			ids[id] = old[was]
		} else if _, taken := inUse[id]; !taken && d.Unissued(prefix, id) {
			ids[id] = id
		}
	}
	for _, id := range ids {
		d.Reserve(prefix, id)
	}
	for _, id := range incoming {
		if ids[id] == "" {
			ids[id] = d.NewID(prefix)
		}
	}
	return ids
}

func overlaid(old, incoming manuscript.Meta) manuscript.Meta {
	if len(old) == 0 {
		return incoming
	}
	both := maps.Clone(old)
	maps.Copy(both, incoming)
	return both
}

func overlaidMetadata(old, m manuscript.Metadata) manuscript.Metadata {
	return manuscript.Metadata{
		Title: cmp.Or(m.Title, old.Title), Subtitle: cmp.Or(m.Subtitle, old.Subtitle), Author: cmp.Or(m.Author, old.Author),
		Language: cmp.Or(m.Language, old.Language), Description: cmp.Or(m.Description, old.Description),
		Publisher: cmp.Or(m.Publisher, old.Publisher), Rights: cmp.Or(m.Rights, old.Rights),
		Identifier: cmp.Or(m.Identifier, old.Identifier), Contact: cmp.Or(m.Contact, old.Contact),
		Extra: overlaid(old.Extra, m.Extra),
	}
}

// overlaidLore replaces entries by name, and adds the others.
func (d *Draft) overlaidLore(old, incoming []manuscript.Lore) []manuscript.Lore {
	name := func(entry manuscript.Lore) string { return strings.ToLower(entry.Name) }
	matched := newPairs()
	matched.byKey(listOf(old, name), listOf(incoming, name))
	lore := slices.Clone(old)
	inUse := indexOf(listOf(old, func(entry manuscript.Lore) string { return entry.ID }))
	var unnamed []int
	for i, entry := range incoming {
		if was, ok := matched.old[i]; ok {
			entry.ID = old[was].ID
			lore[was] = entry
			continue
		}
		if _, taken := inUse[entry.ID]; taken || entry.ID == "" {
			unnamed = append(unnamed, len(lore))
		}
		inUse[entry.ID] = i
		d.Reserve(LorePrefix, entry.ID)
		lore = append(lore, entry)
	}
	for _, i := range unnamed {
		lore[i].ID = d.NewID(LorePrefix)
	}
	return lore
}

func partIDsOf(book manuscript.Book) []string {
	return listOf(book.Parts, func(p manuscript.Part) string { return p.ID })
}

func listOf[T, R any](items []T, of func(T) R) []R {
	list := make([]R, len(items))
	for i, item := range items {
		list[i] = of(item)
	}
	return list
}

func indexOf(ids []string) map[string]int {
	index := make(map[string]int, len(ids))
	for i, id := range ids {
		index[id] = i
	}
	return index
}
