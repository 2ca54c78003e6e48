package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// noteUnknown names each GALLEY_ key that nothing declares, with the nearest that is.
func (c *Config) noteUnknown(sources []source) {
	for _, source := range sources {
		for _, key := range slices.Sorted(maps.Keys(source.values)) {
			if !strings.HasPrefix(key, Prefix) {
				continue
			}
			distance := func(s Setting) int { return smetrics.WagnerFischer(strings.ToUpper(key), s.Variable, 1, 1, 2) }
			if nearest := slices.MinFunc(Settings(), func(a, b Setting) int { return distance(a) - distance(b) }); nearest.Variable != key {
				c.Unknown = append(c.Unknown, fmt.Sprintf("%s (from %s) is not a setting; the nearest is %s", key, source.name, nearest.Variable))
			}
		}
	}
}
