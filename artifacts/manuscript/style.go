package manuscript

import (
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/artifacts/fault"
)

// The named styles of rewrite, none of which needs a model.
const (
	StyleSmartQuotes = "smart-quotes"
	StyleWhitespace  = "whitespace"
	StyleRename      = "rename"
	StyleReplace     = "replace"
)

// Style is a mechanical rewrite, with what it needs to know.
type Style struct {
	Name       string `json:"style,omitempty" enum:"smart-quotes,whitespace,rename,replace"`
	Find       string `json:"find,omitempty" maxLength:"1000" doc:"For rename, the old name. For replace, whole words or a pattern."`
	Replace    string `json:"replace,omitempty" maxLength:"1000" doc:"What takes its place. After a pattern, ${1} is the first group."`
	Pattern    bool   `json:"pattern,omitempty" doc:"Read find as a regular expression, in RE2 syntax."`
	IgnoreCase bool   `json:"ignore_case,omitempty" doc:"Match in any case. Whole words keep the capitals that they had."`
}

// Check refuses a style that lacks what it needs, or is given what it would
// ignore. The zero Style passes.
func (s Style) Check() error {
	const longest = 1000
	problem := ""
	switch s.Name {
	case "", StyleSmartQuotes, StyleWhitespace:
		if s != (Style{Name: s.Name}) {
			problem = "find, replace, pattern and ignore_case go with the styles rename and replace"
		}
	case StyleRename:
		if strings.TrimSpace(s.Find) == "" || strings.TrimSpace(s.Replace) == "" || s.Pattern || s.IgnoreCase {
			problem = "a rename takes the old name in find, the new one in replace, and nothing else"
		}
	case StyleReplace:
		if s.Find == "" || !s.Pattern && strings.TrimSpace(s.Find) == "" {
			problem = "find is empty"
		}
	default:
		return fault.New(fault.Validation, "there is no style %.40q; use smart-quotes, whitespace, rename or replace", s.Name)
	}
	if problem != "" {
		return fault.New(fault.Validation, "%s", problem)
	} else if max(utf8.RuneCountInString(s.Find), utf8.RuneCountInString(s.Replace)) > longest {
		return fault.New(fault.Validation, "find and replace hold at most %d characters", longest)
	}
	return nil
}
