package rules

import (
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/prose"
)

var doubledWord = rule{check: checkDoubledWords, anyLanguage: true, Rule: manuscript.Rule{
	ID: "doubled-word", Category: manuscript.Prose, Severity: manuscript.Error,
	Summary: "A word is written twice in a row.",
	Example: "The door led to the the cellar.",
}}

func checkDoubledWords(c *checker) {
	for i := 1; i < len(c.Words); i++ {
		first, second := c.Words[i-1].Span, c.Words[i].Span
		word := c.Slice(first)
		if c.Source[first.End:second.Start] == " " && strings.EqualFold(word, c.Slice(second)) && word != "had" && word != "that" {
			c.report(prose.Span{Start: first.Start, End: second.End}, "“%s” is written twice.", word).suggest(word)
		}
	}
}
