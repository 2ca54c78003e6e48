package history_test

import (
	"strings"
	"testing"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
)

func TestOutlineOperations(t *testing.T) {
	t.Parallel()
	type draft = *history.Draft
	const one, two, anyVersion = "ch_0001", "ch_0002", history.AnyVersion
	before := func(id string) history.Place { return history.Place{BeforeID: id} }
	after := func(id string) history.Place { return history.Place{AfterID: id} }
	add := func(chapter string, place history.Place) func(draft) error {
		return func(d draft) error { return second(d.AddScene(ctx, manuscript.Scene{ChapterID: chapter}, place)) }
	}
	for _, c := range []struct {
		want string
		edit func(draft) error
	}{
		{"1: 1 2 | 2: 3 4 5", add("", history.Place{})},
		{"1: 1 2 5 | 2: 3 4", add(one, history.Place{})},
		{"1: 1 2 | 2: 5 3 4", add("", before(scene(3)))},
		{"VALIDATION", add(one, after(scene(3)))},
		{"VALIDATION", add("", history.Place{BeforeID: scene(1), AfterID: scene(2)})},
		{"NOT_FOUND", add("none", history.Place{})},
		{"1: 2 | 2: 3 1 4", func(d draft) error { return d.MoveScene(ctx, scene(1), "", after(scene(3))) }},
		{"1: 1 2 3 | 2: 4", func(d draft) error { return d.MoveScene(ctx, scene(3), one, history.Place{}) }},
		{"VALIDATION", func(d draft) error { return d.MoveScene(ctx, scene(1), "", after(scene(1))) }},
		{"1: 1 5 2 | 2: 3 4", func(d draft) error { return second(d.SplitScene(ctx, scene(1), anyVersion, 4, "")) }},
		{"CONFLICT", func(d draft) error { return second(d.SplitScene(ctx, scene(1), "stale", 4, "")) }},
		{"1: 1 2 | 2: 4", func(d draft) error { return d.MergeScenes(ctx, scene(2), anyVersion, "") }},
		{"VALIDATION", func(d draft) error { return d.MergeScenes(ctx, scene(4), anyVersion, "") }},
		{"1: 2 | 2: 3 4", func(d draft) error { return d.DeleteScene(ctx, scene(1), anyVersion) }},
		{"CONFLICT", func(d draft) error { return d.DeleteScene(ctx, scene(1), "stale") }},
		{"1: 1 2 | 3: | 2: 3 4", func(d draft) error { return second(d.AddChapter(ctx, manuscript.Chapter{}, after(one))) }},
		{"VALIDATION", func(d draft) error { return d.SaveChapter(ctx, manuscript.Chapter{ID: one, Kind: "aside"}) }},
		{"2: 3 4 | 1: 1 2", func(d draft) error { return d.MoveChapter(ctx, two, "", before(one)) }},
		{"1: 1 | 3: 2 | 2: 3 4", func(d draft) error { return second(d.SplitChapter(ctx, one, scene(2), "")) }},
		{"VALIDATION", func(d draft) error { return second(d.SplitChapter(ctx, two, scene(3), "")) }},
		{"1: 1 2 3 4", func(d draft) error { return d.MergeChapters(ctx, one, "") }},
		{"2: 3 4 1 2", func(d draft) error { return d.MergeChapters(ctx, two, one) }},
		{"CONFLICT", func(d draft) error { return d.DeleteChapter(ctx, one, false) }},
		{"2: 3 4", func(d draft) error { return d.DeleteChapter(ctx, one, true) }},
	} {
		f := newFixture(t, bookOf([]string{"One. Uno.", "Two."}, []string{"Three.", "Four."}))
		original := f.book()
		if err := f.edit(c.edit); err != nil {
			same(t, err.Error(), string(fault.From(err).Code), c.want)
			same(t, "after a refusal", f.book(), original)
			continue
		}
		same(t, "outline", f.cold().shape(), c.want)
		must(f.restore(history.Restore{SnapshotID: "sn_000002"}))
		same(t, "after undoing "+c.want, f.book(), original)
	}
}

func TestSplittingAndMergingKeepFootnotesWithTheirText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, first, second string }{
		{"Zoë left. |Oru stayed.", "Zoë left.", "Oru stayed."},
		{"A[^1].\n\n|B[^2].\n\n[^1]: One.\n\n    More.\n\n[^2]: Two.\n", "A[^1].\n\n[^1]: One.\n\n    More.", "B[^2].\n\n[^2]: Two."},
		{"[^n]: Early.\n\nA[^n].|\n\nB[^n].", "A[^n].\n\n[^n]: Early.", "B[^n].\n\n[^n]: Early."},
		{"A[^1].\n\n[^1]: O|ne.", "", ""},
		{"A[^1].\n\n|[^1]: One.", "", ""},
		{" |A.", "", ""},
	} {
		head, tail, _ := strings.Cut(c.text, "|")
		f := newFixture(t, bookOf([]string{head + tail}))
		err := f.edit(func(d *history.Draft) error {
			return second(d.SplitScene(ctx, scene(1), history.AnyVersion, len([]rune(head)), ""))
		})
		if c.first == "" {
			refused(t, err, fault.Validation, "split")
			continue
		}
		same(t, c.text, []string{f.text(scene(1)), f.text(scene(2))}, []string{c.first, c.second})
	}
	f := newFixture(t, bookOf([]string{"A[^1].\n\n[^1]: One.\n", "B[^1] and C[^2].\n\n[^1]: Uno.\n\n[^2]: Dos."}))
	check(f.edit(func(d *history.Draft) error { return d.MergeScenes(ctx, scene(1), history.AnyVersion, "") }))
	same(t, "merged", f.text(scene(1)), "A[^1].\n\nB[^3] and C[^2].\n\n[^1]: One.\n\n[^3]: Uno.\n\n[^2]: Dos.")
}

func TestImportingAgainKeepsIDs(t *testing.T) {
	t.Parallel()
	a, b, c, d, fresh := passage("a", 40), passage("b", 40), passage("c", 40), passage("d", 40), passage("fresh", 40)
	for want, book := range map[string]manuscript.Book{
		"1: 1 2 | 2: 3 4":        bookOf([]string{a, "*" + strings.ToUpper(b) + "* And more."}, []string{fresh, d}),
		"3: 5 | 1: 1 2 | 2: 3 4": bookOf([]string{fresh}, []string{a, b}, []string{c, d}),
		"2: 4 3 | 1: 2 1":        bookOf([]string{d + " Edited.", c}, []string{b, a + " Edited."}),
		"1: 5 1 2 | 2: 3 4":      bookOf([]string{a[:36], a[36:], b}, []string{c, d}),
		"1: 2 | 2: 4":            bookOf([]string{b}, []string{d}),
	} {
		f := newFixture(t, bookOf([]string{a, b}, []string{c, d}))
		f.reimport(book)
		same(t, "outline", f.shape(), want)
		for i, scene := range f.book().Scenes {
			same(t, scene.ID, scene.Text, book.Scenes[i].Text)
		}
	}
}

func TestImportingAgainKeepsWhatTheFileCannotSay(t *testing.T) {
	t.Parallel()
	rich := bookOf([]string{"One.", "Two."})
	rich.Scenes[0].Title, rich.Scenes[0].Meta = "Dawn", manuscript.Meta{"pov": "Mira"}
	rich.Metadata = manuscript.Metadata{Title: "Salt", Author: "Ann"}
	rich.Lore = []manuscript.Lore{{Name: "Mira"}, {Name: "Oru"}}
	rich.Cover = &manuscript.Image{MediaType: "image/png", Data: []byte{1}}
	f := newFixture(t, rich)
	check(f.edit(func(d *history.Draft) error { return d.DeleteScene(ctx, scene(2), history.AnyVersion) }))

	plain := bookOf([]string{"One.", "Something new."})
	plain.Metadata.Title, plain.Lore = "Iron", []manuscript.Lore{{ID: "lore_0001", Name: "Wren"}, {Name: "Oru", Notes: "Tall."}}
	f.reimport(plain)
	got := f.book()
	same(t, "a deleted scene's id is not used again", f.shape(), "1: 1 3")
	same(t, "kept", []any{got.Scenes[0], got.Cover, got.Metadata}, []any{rich.Scenes[0], rich.Cover, manuscript.Metadata{Title: "Iron", Author: "Ann"}})
	same(t, "lore", got.Lore, []manuscript.Lore{{ID: "lore_0001", Name: "Mira"}, {ID: "lore_0002", Name: "Oru", Notes: "Tall."}, {ID: "lore_0003", Name: "Wren"}})
	last := f.head().Seq
	f.reimport(plain)
	same(t, "entries after the same import", f.head().Seq, last)
}

func TestABookCannotGrowPastItsLimits(t *testing.T) {
	t.Parallel()
	half := strings.Repeat("x", manuscript.MaxSceneBytes/2)
	f := newFixture(t, bookOf([]string{half, half}))
	refused(t, f.edit(func(d *history.Draft) error { return d.MergeScenes(ctx, scene(1), history.AnyVersion, "") }), fault.Validation, "8 MiB")
	refused(t, f.edit(func(d *history.Draft) error {
		return d.Arrange(ctx, manuscript.Outline{Chapters: make([]manuscript.Chapter, manuscript.MaxScenes+1)})
	}), fault.Validation, "at most 20000")
	same(t, "outline", f.cold().shape(), "1: 1 2")
}
