package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/prose"
)

// CheckInput is some scenes with what is known of their book.
type CheckInput struct {
	Profile Profile            `json:"profile"`
	Rubric  manuscript.Rubric  `json:"rubric"`
	Scenes  []manuscript.Scene `json:"scenes"`
	// Contexts is keyed by scene id.
	Contexts map[string]Context `json:"contexts"`
}

// Check returns each scene's findings, in the order of its text.
func Check(in CheckInput) ([][]manuscript.Finding, error) {
	chosen := choose(in.Rubric)
	findings := make([][]manuscript.Finding, len(in.Scenes))
	for i, scene := range in.Scenes {
		c := checker{Text: prose.Read(scene.Text)}
		for _, rule := range chosen {
			c.rule = rule.Rule
			rule.check(&c)
		}
		findings[i] = c.findings(scene)
	}
	return findings, nil
}

// choose returns the rules that a rubric runs, with its severities and thresholds.
func choose(rubric manuscript.Rubric) []rule {
	var chosen []rule
	for _, rule := range table {
		setting := rubric.Rules[rule.ID]
		rule.Severity = cmp.Or(setting.Severity, rule.Severity)
		rule.Threshold = cmp.Or(setting.Threshold, rule.Threshold)
		listed := len(rubric.Only) == 0 || slices.Contains(rubric.Only, rule.ID)
		if listed && !setting.Off && rule.Severity.Rank() >= rubric.MinSeverity.Rank() {
			chosen = append(chosen, rule)
		}
	}
	return chosen
}

// checker runs rules over one scene.
type checker struct {
	*prose.Text
	rule    manuscript.Rule
	remarks []*remark
}

// remark is a finding that is still placed by bytes.
type remark struct {
	prose.Span
	manuscript.Finding
}

// report raises the current rule at a span.
func (c *checker) report(span prose.Span, format string, args ...any) *remark {
	r := &remark{span, manuscript.Finding{
		Rule: c.rule.ID, Category: c.rule.Category, Severity: c.rule.Severity, Message: fmt.Sprintf(format, args...),
	}}
	c.remarks = append(c.remarks, r)
	return r
}

// suggest offers text that can safely take the span's place.
func (r *remark) suggest(text string) { r.Replacement = &text }

// findings places the remarks by code points and lines, and names them. An id
// depends on the scene, the rule and the quote, and not on the text around.
func (c *checker) findings(scene manuscript.Scene) []manuscript.Finding {
	slices.SortStableFunc(c.remarks, func(a, b *remark) int { return a.Start - b.Start })
	findings := make([]manuscript.Finding, len(c.remarks))
	version, cursor, seen := scene.Version(), prose.NewCursor(c.Source), map[string]int{}
	line, lineStart, reached := 1, 0, 0
	for i, r := range c.remarks {
		passed := c.Source[reached:r.Start]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line += strings.Count(passed, "\n")
			lineStart = cursor.CodePoints(reached + last + 1)
		}
		reached = r.Start
		f, start := r.Finding, cursor.CodePoints(r.Start)
		f.SceneID, f.SceneVersion, f.Source = scene.ID, version, manuscript.SourceLocal
		f.Quote, f.Line, f.Column = c.Slice(r.Span), line, start-lineStart+1
		f.Range = manuscript.Range{start, start + utf8.RuneCountInString(f.Quote)}
		key := scene.ID + "\x00" + f.Rule + "\x00" + f.Quote
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", key, seen[key]))
		seen[key]++
		f.ID = fmt.Sprintf("f_%x", sum[:8])
		findings[i] = f
	}
	return findings
}
