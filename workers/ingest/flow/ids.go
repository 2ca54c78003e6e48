package flow

import (
	"fmt"

	"github.com/galley/galley/artifacts/manuscript"
)

// IDs issues ids such as "sc_0001", around those that a file brings with it.
type IDs struct {
	taken  map[string]bool
	issued map[string]int
}

// Claim takes an id, and reports whether it was valid and free.
func (ids *IDs) Claim(id string) bool {
	if ids.taken[id] || manuscript.CheckID("", id) != nil {
		return false
	}
	if ids.taken == nil {
		ids.taken = map[string]bool{}
	}
	ids.taken[id] = true
	return true
}

// Next returns the next free id with a prefix.
func (ids *IDs) Next(prefix string) string {
	if ids.issued == nil {
		ids.issued = map[string]int{}
	}
	for {
		ids.issued[prefix]++
		if id := fmt.Sprintf("%s_%04d", prefix, ids.issued[prefix]); ids.Claim(id) {
			return id
		}
	}
}
