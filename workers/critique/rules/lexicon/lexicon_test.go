package lexicon_test

import (
	"testing"

	"github.com/galley/galley/workers/critique/rules/lexicon"
)

func TestFind(t *testing.T) {
	t.Parallel()
	for word, want := range map[string]struct{ is, isNot lexicon.Entry }{
		"walks":   {lexicon.Present | lexicon.Plural | lexicon.MostlyVerb, lexicon.Past},
		"went":    {lexicon.Past, lexicon.Participle},
		"taken":   {lexicon.Participle, lexicon.Past},
		"taller":  {lexicon.Comparative, lexicon.Noun},
		"sailors": {lexicon.Plural | lexicon.Person | lexicon.MostlyNoun, lexicon.Present},
		"colour":  {lexicon.British, lexicon.American},
		"color":   {lexicon.American, lexicon.British},
		"realize": {lexicon.Verb, lexicon.American | lexicon.British},
		"london":  {lexicon.Proper, lexicon.Noun},
	} {
		if got := lexicon.Find(word); got&want.is != want.is || got.Is(want.isNot) {
			t.Errorf("Find(%q) = %b", word, got)
		}
	}
	for word, want := range map[string]lexicon.Level{"house": lexicon.Basic, "café": lexicon.Common, "hosue": lexicon.Unknown, "": lexicon.Unknown} {
		if got := lexicon.Find(word).Level(); got != want {
			t.Errorf("Find(%q) has level %d, want %d", word, got, want)
		}
	}
}
