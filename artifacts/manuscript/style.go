package manuscript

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
