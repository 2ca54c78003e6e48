package rules_test

import (
	"testing"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/critique/rules"
)

func TestEveryExampleRaisesItsRule(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.Catalog() {
		found, err := rules.Check(rules.CheckInput{Scenes: []manuscript.Scene{{ID: "s", Text: rule.Example}}})
		if err != nil || len(found[0]) != 1 || found[0][0].Rule != rule.ID {
			t.Errorf("%s: got %v, %v", rule.ID, found, err)
		}
	}
}
