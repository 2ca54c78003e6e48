package findings_test

import (
	"testing"

	"github.com/galley/galley/artifacts/findings"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/store"
)

func TestALateWriterDisplacesNothingNewerOrAskedFor(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, objects := t.Context(), store.New(store.NewMemory())
	projects := history.NewProjects(objects)
	_, err := projects.Create(ctx, "p", "author")
	must(err)
	write := func(text string) (*history.View, manuscript.Scene) {
		scene := manuscript.Scene{ID: "s", ChapterID: "c", Text: text}
		view, err := projects.Open("p").Commit(ctx, history.Change{}, func(d *history.Draft) error {
			return d.SetBook(ctx, manuscript.Book{Chapters: []manuscript.Chapter{{ID: "c"}}, Scenes: []manuscript.Scene{scene}})
		})
		must(err)
		return view, scene
	}
	put := func(view *history.View, scene manuscript.Scene, rule string, asked bool) {
		set := findings.NewSet(findings.Local, scene, []manuscript.Finding{{ID: "f_" + rule, Rule: rule}})
		set.Asked = asked
		must(findings.NewStore(objects).Put(ctx, view, set))
	}
	oldView, oldScene := write("Dawn came.")
	view, scene := write("Dusk fell.")
	want := func(rule string, sets int) {
		t.Helper()
		sheets, err := findings.NewStore(objects).Select(ctx, view)
		must(err)
		stored, err := objects.List(ctx, findings.Folder("p"))
		must(err)
		if open := findings.Open(sheets); len(open) != 1 || open[0].Rule != rule || len(stored) != sets {
			t.Errorf("got %+v from %d sets, want %s from %d", open, len(stored), rule, sets)
		}
	}
	put(view, scene, "asked", true)
	put(oldView, oldScene, "late", true)
	put(view, scene, "unasked", false)
	want("asked", 2)
	put(view, scene, "again", true)
	want("again", 1)
}
