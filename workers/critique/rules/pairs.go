package rules

import (
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/prose"
)

var unclosedQuote = rule{check: checkQuotes, anyLanguage: true, Rule: manuscript.Rule{
	ID: "unclosed-quote", Category: manuscript.Prose, Severity: manuscript.Error,
	Summary: "A quotation is never closed, or never opened.",
	Example: "“Come inside, she said.",
}}

func checkQuotes(c *checker) {
	for _, quote := range c.Quotes {
		if quote.Ending == prose.Unclosed {
			c.report(quote.Span, "This quotation is never closed.")
		}
	}
}
