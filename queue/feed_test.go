package queue

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/history"
)

func TestAResumedSubscriberGetsEachEventOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		const count = 200
		first := r.subscribe("a", "")
		go func() {
			for i := range count {
				_ = r.Publish(t.Context(), "b", "elsewhere", nil)
				_ = r.Publish(t.Context(), "a", fmt.Sprint("event", i), nil)
			}
		}()
		_, last := first.until("event49")
		second := r.another().subscribe("a", last.Cursor)
		for i := 50; i < count; i++ {
			if got := second.next().Name; got != fmt.Sprint("event", i) {
				t.Fatalf("got %s, want event%d", got, i)
			}
		}
	})
}

func TestACursorThatIsGoneMeansResync(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		live := r.subscribe("a", "")
		// Within the cursor's own millisecond, a new stream would repeat its id.
		for now := time.Now().UnixMilli(); time.Now().UnixMilli() == now; {
			runtime.Gosched()
		}
		must(t, r.redis.FlushAll(t.Context()).Err())
		must(t, r.Publish(t.Context(), "a", "unheard", nil))
		boxes := []*inbox{live}
		for _, cursor := range []string{live.cursor, "nonsense", "999999999999999999-0", "99999999999999999999999-0"} {
			boxes = append(boxes, r.subscribe("a", cursor))
		}
		must(t, r.Publish(t.Context(), "a", "heard", nil))
		for i, box := range boxes {
			if names, _ := box.until("heard"); !slices.Equal(names, []string{Resync, "heard"}) {
				t.Errorf("subscriber %d got %v", i, names)
			}
		}
	})
}

func TestEventsOfACommitOutliveItsWriter(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		events := r.subscribe("a", "")
		emit := func(projects *history.Projects, name string) {
			_, err := projects.Open("a").Commit(t.Context(), history.Change{}, func(d *history.Draft) error { d.Emit(name, nil); return nil })
			must(t, err)
		}
		emit(history.NewProjects(r.Store), "unannounced")
		emit(r.Projects, "announced")
		must(t, r.Flush(t.Context(), "a"))
		must(t, r.Publish(t.Context(), "a", "last", nil))
		if names, _ := events.until("last"); !slices.Equal(names, []string{"unannounced", "announced", "last"}) {
			t.Errorf("got %v", names)
		}
	})
}

func TestAPassingEventIsNotKept(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		live := r.subscribe("a", "")
		must(t, r.another().Pass(t.Context(), "a", "delta", map[string]string{"text": "two words"}))
		if got := live.next(); got.Name != "delta" || string(got.Data) != `{"text":"two words"}` || got.Cursor != live.cursor {
			t.Errorf("got %+v", got)
		}
		late := r.subscribe("a", live.cursor)
		must(t, r.Publish(t.Context(), "a", "kept", nil))
		if got := late.next().Name; got != "kept" {
			t.Errorf("a late subscriber got %s", got)
		}
	})
}
