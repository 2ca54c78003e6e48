package flow

import (
	"fmt"
	"slices"

	"github.com/galley/galley/artifacts/manuscript"
)

// Topic is something that an import left out or changed, and counts.
type Topic struct{ code, one, many, outcome string }

// The topics that more than one format has.
var (
	Images    = Topic{"images_left_out", "image", "images", "Left out %s."}
	Hidden    = Topic{"hidden_text_left_out", "word", "words", "Left out hidden text (%s)."}
	Comments  = Topic{"comments_left_out", "comment", "comments", "Left out %s."}
	Links     = Topic{"link_addresses_left_out", "link", "links", "Kept the words of %s and left out the addresses."}
	Tables    = Topic{"tables_flattened", "table", "tables", "Kept the words of %s as paragraphs and left out the layout."}
	Contents  = Topic{"contents_left_out", "line", "lines", "Left out the table of contents (%s); an export makes its own."}
	Controls  = Topic{"control_characters_left_out", "control character", "control characters", "Left out %s."}
	Struck    = Topic{"strikethrough_dropped", "struck-through passage", "struck-through passages", "Kept the words of %s as ordinary text."}
	Underline = Topic{"underline_as_italic", "underlined passage", "underlined passages", "Read %s as italic."}

	blankBreaks = Topic{"blank_lines_as_breaks", "blank line", "blank lines", "Read %s between paragraphs as scene breaks."}
	sceneTitles = Topic{"scene_titles", "heading", "headings", "Read %s inside chapters as scene titles, which exports do not print."}
)

// NewTopic returns a topic whose outcome has a %s for a count with its noun.
func NewTopic(code, one, many, outcome string) Topic { return Topic{code, one, many, outcome} }

// Report gathers the notices of one import. Notices are stored and logged with
// the job, so they count and name things and never quote the manuscript.
type Report struct {
	said   []manuscript.Notice
	topics []Topic
	counts []int
}

// Count adds n to a topic.
func (r *Report) Count(topic Topic, n int) {
	at := slices.Index(r.topics, topic)
	switch {
	case n == 0:
	case at < 0:
		r.topics, r.counts = append(r.topics, topic), append(r.counts, n)
	default:
		r.counts[at] += n
	}
}

// Say adds a notice, once.
func (r *Report) Say(code, format string, args ...any) {
	notice := manuscript.Notice{Code: code, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(r.said, notice) {
		r.said = append(r.said, notice)
	}
}

// Notices returns what was said, then what was counted. It is never nil.
func (r *Report) Notices() []manuscript.Notice {
	notices := append([]manuscript.Notice{}, r.said...)
	for i, topic := range r.topics {
		amount := Amount(r.counts[i], topic.one, topic.many)
		notices = append(notices, manuscript.Notice{Code: topic.code, Message: fmt.Sprintf(topic.outcome, amount)})
	}
	return notices
}

// Amount writes a count with its noun.
func Amount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
