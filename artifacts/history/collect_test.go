package history_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/integration/testbed"
)

const day = 24 * time.Hour

func TestRestoresAroundAPruneOnAFrozenClock(t *testing.T) {
	t.Parallel()
	f := newFixture(t, bookOf([]string{"Text A."}))
	a := f.snapshot("")
	f.save(scene(1), "Text B.")
	b := f.snapshot("B")
	must(f.restore(history.Restore{SnapshotID: a}))
	same(t, "after restoring A", f.text(scene(1)), "Text A.")
	must(f.Collect(ctx, onlyNewest))
	refused(t, second(f.restore(history.Restore{SnapshotID: a})), fault.NotFound, "retention has dropped")
	same(t, "after pruning A", f.cold().text(scene(1)), "Text A.")
	must(f.restore(history.Restore{SnapshotID: b}))
	same(t, "after restoring B", f.cold().text(scene(1)), "Text B.")
}

func TestRetention(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		retention history.Retention
		want      string
	}{
		"for ever":           {history.Retention{Count: -1, Age: -1}, "11 10 9 8 7 6 5 4 3 2 1"},
		"by count":           {history.Retention{Count: 3, Age: -1}, "11 10 9 4"},
		"by age":             {history.Retention{Count: -1, Age: 5 * day}, "11 10 9 8 7 6 4"},
		"the stricter":       {history.Retention{Count: 2, Age: 5 * day}, "11 10 4"},
		"nothing":            {history.Retention{}, "11 4"},
		"landmarks":          {history.Retention{LandmarkAge: -1}, "11 9 8 6 4 3 2 1"},
		"recent landmarks":   {history.Retention{LandmarkAge: 5 * day}, "11 9 8 6 4"},
		"what a job may use": {history.Retention{PinnedSince: time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)}, "11 10 9 8 7 6 4"},
		"by choice":          {history.Retention{Count: -1, Age: -1, Drop: history.SpansOf(11, 4, 3)}, "11 10 9 8 7 6 5 2 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, bookOf([]string{"One.", "Two."}))
			f.save(scene(1), "3")
			f.snapshot("Sent to the agent")
			f.save(scene(1), "5")
			f.save(scene(1), "6, the last for ten days")
			f.now = f.now.Add(10 * day)
			f.save(scene(1), "7")
			f.save(scene(1), "8")
			check(f.edit(func(d *history.Draft) error { return d.DeleteScene(ctx, scene(2), history.AnyVersion) }))
			f.save(scene(1), "10")
			f.save(scene(1), "11")
			for range 2 {
				must(f.Collect(ctx, c.retention))
				same(t, "kept", strings.NewReplacer("sn_00000", "", "sn_0000", "").Replace(strings.Join(f.kept(), " ")), c.want)
			}
		})
	}
}

func TestCollectedTextLeavesTheStore(t *testing.T) {
	t.Parallel()
	f := newFixture(t, longBook(60, 200))
	f.save(scene(1), "Short.")
	check(f.edit(func(d *history.Draft) error { return d.DeleteScene(ctx, scene(2), history.AnyVersion) }))
	done := must(f.Collect(ctx, onlyNewest))
	if f.holds("s0w1é") || f.holds("s1w1é") || !f.holds("s2w1é") || done.Snapshots != 3 || done.Bytes < 2000 {
		t.Fatalf("after %+v the store holds the wrong text", done)
	}
}

// stalled runs work on another process, which stops before its first call that
// matches. The function returned lets it go on, and waits for its outcome.
func stalled(f *fixture, method, key string, work func(*fixture) error) (finish func() error) {
	var once sync.Once
	reached, resume, outcome := make(chan struct{}), make(chan struct{}), make(chan error)
	other := open(f.t, testbed.Faulty{Backend: f.backend, Around: func(call testbed.Call, do func() error) error {
		if call.Method == method && strings.Contains(call.Key, key) {
			once.Do(func() { close(reached) })
			<-resume
		}
		return do()
	}})
	go func() { outcome <- work(other) }()
	<-reached
	return func() error {
		close(resume)
		return <-outcome
	}
}

func collect(f *fixture) error { return second(f.Collect(ctx, onlyNewest)) }

func TestTheCollectorBesideOthers(t *testing.T) {
	t.Parallel()
	first, later := passage("first", 300), passage("later", 300)
	run := func(name string, test func(*testing.T, *fixture)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, bookOf([]string{first}))
			f.save(scene(1), later)
			test(t, f)
			same(t, "damage", must(f.Inspect(ctx, func(string, []byte) error { return nil })).Damage, nil)
		})
	}
	run("a late delete misses text that was saved again", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Delete", "", collect)
		f.save(scene(1), first)
		check(finish())
		same(t, "text", f.cold().text(scene(1)), first)
	})
	run("a writer whose upload was collected uploads again", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Create", "/log/", func(f *fixture) error { return saveText(f, scene(1), "Slow.") })
		check(collect(f))
		same(t, "collected", f.holds("Slow."), false)
		check(finish())
		same(t, "text", f.cold().text(scene(1)), "Slow.")
	})
	run("a restore that wins keeps its content", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Create", "/log/", collect)
		must(f.restore(history.Restore{SnapshotID: "sn_000002"}))
		check(finish())
		same(t, "text", f.cold().text(scene(1)), first)
	})
	run("a restore that loses is refused", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Create", "/log/", func(f *fixture) error { return second(f.restore(history.Restore{SnapshotID: "sn_000002"})) })
		check(collect(f))
		refused(t, finish(), fault.NotFound, "retention has dropped")
	})
	run("a name given in time is honoured", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Create", "/log/", collect)
		check(f.edit(func(d *history.Draft) error { return d.NameSnapshot(ctx, "sn_000002", "Keep") }))
		check(finish())
		same(t, "kept", f.kept(), []string{"sn_000003", "sn_000002"})
	})
	run("a lenient collector does not bring back what a strict one dropped", func(t *testing.T, f *fixture) {
		finish := stalled(f, "Create", "/log/", func(f *fixture) error { return second(f.Collect(ctx, history.Retention{Count: 2, Age: -1})) })
		check(collect(f))
		check(finish())
		same(t, "kept", f.kept(), []string{"sn_000003"})
	})
	run("a reader starts again on the new head", func(t *testing.T, f *fixture) {
		var read manuscript.Scene
		finish := stalled(f, "Get", "/blobs/", func(f *fixture) error {
			return f.Read(ctx, func(v *history.View) (err error) {
				read, err = v.Scene(ctx, scene(1))
				return err
			})
		})
		f.save(scene(1), "Newest.")
		check(collect(f))
		check(finish())
		same(t, "text", read.Text, "Newest.")
	})
	run("an inspection does not take collection for damage", func(t *testing.T, f *fixture) {
		var found history.Inspection
		finish := stalled(f, "Get", "/blobs/", func(f *fixture) (err error) {
			found, err = f.Inspect(ctx, func(string, []byte) error { return nil })
			return err
		})
		f.save(scene(1), "Newest.")
		check(collect(f))
		check(finish())
		same(t, "inspection", []any{len(found.Damage), found.Book.Scenes[0].Text}, []any{0, "Newest."})
	})
}

func TestADeletedProjectComesBackUntilItIsErased(t *testing.T) {
	t.Parallel()
	f := newFixture(t, bookOf([]string{"Mira woke."}))
	same(t, "a live project erased", must(f.Erase(ctx, f.now)), false)
	check(f.Delete(ctx))
	refused(t, second(f.Head(ctx)), fault.NotFound, "has been deleted")
	refused(t, saveText(f, scene(1), "Late."), fault.NotFound, "has been deleted")
	check(collect(f))
	same(t, "erased early", must(f.Erase(ctx, f.now.Add(-time.Second))), false)
	must(f.Undelete(ctx))
	same(t, "text", f.cold().text(scene(1)), "Mira woke.")

	check(f.Delete(ctx))
	same(t, "erased", must(f.Erase(ctx, f.now)), true)
	refused(t, second(f.Undelete(ctx)), fault.NotFound, "retention has ended")
}
