package proposal_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/proposal"
)

// The model is a row of slots between fixed words. Every write puts a new word
// in a slot, so an edit applies exactly when its slot holds what it expects.
func TestRandomSavesAcceptancesAndRollbacksMatchAModel(t *testing.T) {
	t.Parallel()
	type swap struct {
		slot     int
		from, to string
	}
	type pending struct {
		id       string
		swaps    []swap
		accepted bool
	}
	render := func(slots []string) string {
		var text strings.Builder
		for i, word := range slots {
			fmt.Fprintf(&text, "Près%d de%d %s la%d 🙂 mer%d.%s", i, i, word, i, i, []string{" ", "\n\n"}[i%2])
		}
		return text.String()
	}
	for seed := range uint64(20) {
		r, words := rand.New(rand.NewPCG(seed, 1)), 0
		fresh := func() string { words++; return fmt.Sprint(strings.Repeat("é", r.IntN(4)), "w", words) }
		slots := []string{fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh()}
		p := newProject(t, render(slots))
		var live []pending
		for range 60 {
			switch action := r.IntN(4); {
			case action == 0:
				slots[r.IntN(len(slots))] = fresh()
				p.write(render(slots))
			case action == 1 || len(live) == 0:
				next, wanted := pending{}, slices.Clone(slots)
				for _, slot := range r.Perm(len(slots))[:1+r.IntN(3)] {
					wanted[slot] = fresh()
					next.swaps = append(next.swaps, swap{slot, slots[slot], wanted[slot]})
				}
				next.id = p.propose(render(wanted))
				live = append(live, next)
			default:
				i, skip := r.IntN(len(live)), r.IntN(2) == 0
				chosen := live[i]
				clean := slices.DeleteFunc(slices.Clone(chosen.swaps), func(s swap) bool { return slots[s.slot] != s.from })
				var err error
				if chosen.accepted {
					_, err = p.Rollback(t.Context(), "p", chosen.id, "ann", skip)
				} else {
					_, err = p.accept(chosen.id, proposal.Choice{SkipConflicts: skip})
				}
				conflicts := len(clean) == 0 || len(clean) < len(chosen.swaps) && !skip
				if conflicts != fault.Is(err, fault.Conflict) || !conflicts && err != nil {
					t.Fatalf("seed %d: %+v on %v gave %v", seed, chosen, slots, err)
				} else if conflicts {
					break
				}
				for j, s := range clean {
					slots[s.slot], clean[j] = s.to, swap{s.slot, s.to, s.from}
				}
				if live[i] = (pending{chosen.id, clean, true}); chosen.accepted {
					live = slices.Delete(live, i, i+1)
				}
			}
			p.expect(render(slots))
		}
	}
}
