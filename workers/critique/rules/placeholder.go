package rules

import "github.com/galley/galley/artifacts/manuscript"

var placeholder = rule{check: checkPlaceholders, anyLanguage: true, Rule: manuscript.Rule{
	ID: "placeholder", Category: manuscript.Prose, Severity: manuscript.Warning,
	Summary: "A note to self, such as TK or TODO, is still in the text.",
	Example: "They rode for TK days.",
}}

func checkPlaceholders(c *checker) {
	for _, word := range c.Words {
		if text := c.Slice(word.Span); text == "TK" || text == "TODO" {
			c.report(word.Span, "“%s” looks like a placeholder for text still to be written.", text)
		}
	}
}
