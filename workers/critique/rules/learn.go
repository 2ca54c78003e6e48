package rules

import (
	"fmt"

	"github.com/galley/galley/artifacts/manuscript"
)

// LearnInput is a whole book without its text.
type LearnInput struct {
	// Tallies has one entry for each of the outline's scenes, in its order.
	Tallies []Tally            `json:"tallies"`
	Outline manuscript.Outline `json:"outline"`
	Lore    []manuscript.Lore  `json:"lore"`
	// Words is the project's word list.
	Words []string `json:"words"`
	// Language is the book's declared BCP 47 tag, if it has one.
	Language string `json:"language"`
}

// Learned is what a book shows of itself.
type Learned struct {
	Profile Profile `json:"profile"`
	// Contexts is keyed by scene id.
	Contexts map[string]Context  `json:"contexts"`
	Notices  []manuscript.Notice `json:"notices"`
	// Language is the primary subtag of the language that the book is in.
	Language string `json:"language"`
	// Names is the cast and the places, most frequent first.
	Names []string `json:"names"`
}

// Profile holds a book's habits. The zero Profile is an unknown English book.
type Profile struct {
	Words int `json:"words"`
}

// Context holds what the rest of the book implies for one scene. Check takes
// a stale or zero Context, and then only finds less.
type Context struct{}

// Learn reads a book's tallies.
func Learn(in LearnInput) (Learned, error) {
	if len(in.Tallies) != len(in.Outline.Scenes) {
		return Learned{}, fmt.Errorf("%d tallies were given for %d scenes", len(in.Tallies), len(in.Outline.Scenes))
	}
	learned := Learned{Language: in.Language, Contexts: map[string]Context{}}
	for _, tally := range in.Tallies {
		learned.Profile.Words += tally.Words
	}
	return learned, nil
}
