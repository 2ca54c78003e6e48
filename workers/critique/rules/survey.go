package rules

import (
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/prose"
)

// Tally is what Learn needs to know of one scene. It depends on the scene's
// version alone, and not on its id or place.
type Tally struct {
	Words int `json:"words"`
}

// Survey returns a Tally for each scene.
func Survey(scenes []manuscript.Scene) ([]Tally, error) {
	tallies := make([]Tally, len(scenes))
	for i, scene := range scenes {
		tallies[i] = Tally{Words: prose.CountWords(scene.Text)}
	}
	return tallies, nil
}
