package findings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/galley/galley/artifacts/manuscript"
)

// Surroundings is the text on either side of a finding. It tells apart
// findings that have the same rule and quote.
type Surroundings struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

func surround(text []rune, at manuscript.Range) Surroundings {
	const reach = 32
	start, end := min(at[0], len(text)), min(at[1], len(text))
	return Surroundings{string(text[max(0, start-reach):start]), string(text[end:min(len(text), end+reach)])}
}

// likeness counts the bytes next to the finding that are the same, on both sides.
func (s Surroundings) likeness(other Surroundings) int {
	before, after := 0, 0
	for before < min(len(s.Before), len(other.Before)) && s.Before[len(s.Before)-1-before] == other.Before[len(other.Before)-1-before] {
		before++
	}
	for after < min(len(s.After), len(other.After)) && s.After[after] == other.After[after] {
		after++
	}
	return before + after
}

// inherit gives each finding the id of its forerunner: the finding of the
// previous set, or the dismissed one, with the same rule and quote and the most
// similar surroundings. Previous may be nil.
func (s *Set) inherit(previous *Set, dismissed []Dismissal) {
	type kind struct{ rule, quote string }
	type forerunner struct {
		id string
		Surroundings
		// least is the likeness that it needs.
		least int
	}
	forerunners, taken := map[kind][]forerunner{}, map[string]bool{}
	if previous != nil {
		for i, f := range previous.Findings {
			k := kind{f.Rule, f.Quote}
			forerunners[k], taken[f.ID] = append(forerunners[k], forerunner{f.ID, previous.Surroundings[i], 0}), true
		}
	}
	for _, d := range dismissed {
		if d.SceneID != s.SceneID {
			continue
		}
		// What had left the scene must come back to the same place, or a
		// dismissal would hide every later fault of its kind.
		f := forerunner{id: d.FindingID, Surroundings: d.Surroundings}
		if previous != nil && !taken[d.FindingID] {
			f.least = min(8, len(d.Surroundings.Before)+len(d.Surroundings.After))
		}
		forerunners[kind{d.Rule, d.Quote}], taken[d.FindingID] = append(forerunners[kind{d.Rule, d.Quote}], f), true
	}

	type match struct {
		finding, likeness int
		id                string
	}
	var matches []match
	passed := map[kind]int{}
	for i, f := range s.Findings {
		const reach = 100 // A flood of equal findings is compared only with its neighbours.
		k := kind{f.Rule, f.Quote}
		near := forerunners[k][:min(len(forerunners[k]), passed[k]+reach)]
		near = near[max(0, len(near)-2*reach):]
		passed[k]++
		for _, old := range near {
			if likeness := old.likeness(s.Surroundings[i]); likeness >= old.least {
				matches = append(matches, match{i, likeness, old.id})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	settled, given := make([]bool, len(s.Findings)), map[string]bool{}
	for _, m := range matches {
		if !settled[m.finding] && !given[m.id] {
			s.Findings[m.finding].ID, settled[m.finding], given[m.id] = m.id, true, true
		}
	}
	for i := range s.Findings {
		f := &s.Findings[i]
		for !settled[i] && taken[f.ID] {
			sum := sha256.Sum256([]byte(f.ID))
			f.ID = fmt.Sprintf("f_%x", sum[:8])
		}
		taken[f.ID] = true
	}
}
