package proposal

import (
	"fmt"
	"testing"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

func TestTheShelfIsBounded(t *testing.T) {
	t.Parallel()
	ctx, projects := t.Context(), history.NewProjects(store.New(store.NewMemory()))
	if _, err := projects.Create(ctx, "p", "ann"); err != nil {
		t.Fatal(err)
	}
	_, err := projects.Open("p").Commit(ctx, history.Change{}, func(d *history.Draft) error {
		for i := range MaxOpen + MaxSettled + 2 {
			r := record{Proposal: Proposal{ID: fmt.Sprint(i), State: Accepted}, Seq: int64(i), ModelWrote: i == MaxOpen}
			if i < MaxOpen {
				r.State = Open
			}
			if err := shelf.Put(ctx, d, r.ID, r); err != nil {
				return err
			}
		}
		if err := makeRoom(ctx, d, Open); !fault.Is(err, fault.Conflict) {
			t.Errorf("one more open proposal: %v", err)
		}
		err := makeRoom(ctx, d, Rejected)
		for id, want := range map[int]bool{0: true, MaxOpen: true, MaxOpen + 1: false, MaxOpen + 2: true} {
			if _, kept, _ := shelf.Get(ctx, d.View, fmt.Sprint(id)); kept != want {
				t.Errorf("proposal %d: kept is %v", id, kept)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
