package proposal_test

import (
	"reflect"
	"testing"

	"github.com/galley/galley/artifacts/proposal"
)

func TestModelWordsFollowTheText(t *testing.T) {
	t.Parallel()
	const added = "Gulls wheeled above the empty harbour all morning."
	p := newProject(t, "Mira walked to the quay, and waited.", "Rain fell.")
	expect := func(want map[string]map[string]int) {
		t.Helper()
		if got := must(proposal.ModelWords(t.Context(), p.head())); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	submission := p.towards("Mira hurried to the quay; and waited. "+added, "Rain fell.")
	submission.Origin = proposal.Origin{Kind: proposal.ByModel, Model: "m"}
	id := must(p.Submit(t.Context(), "p", submission)).ID
	expect(nil)

	must(p.accept(id, proposal.Choice{}))
	must(p.accept(p.propose("Mira hurried to the quay; and waited. "+added, "Cold rain fell."), proposal.Choice{}))
	expect(map[string]map[string]int{"s0": {"m": 9}})

	p.write("Then Mira hurried to the quay; and waited. Gulls wheeled above the silent harbour all morning!", "Cold rain fell.")
	expect(map[string]map[string]int{"s0": {"m": 8}})

	p.write("Mira hurried to the quay; and waited.", "Cold rain fell. "+added, added)
	expect(map[string]map[string]int{"s0": {"m": 1}, "s1": {"m": 8}})

	p.write("Mira hurried to the quay; and waited. "+added, "Cold rain fell.")
	must(p.Rollback(t.Context(), "p", id, "ann", false))
	expect(nil)
}
