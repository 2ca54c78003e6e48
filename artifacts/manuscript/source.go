package manuscript

import "sort"

// SourceMap says where the text of each scene, by id, lies in the Markdown or
// text file that it was imported from.
type SourceMap map[string][]SourceRun

// SourceRun is a stretch of a scene that stands letter for letter on one line
// of the file. Between runs the two differ: in markup, escapes or line breaks.
// Offset, Length and Column count code points of text in NFC, and Line and
// Column count from 1.
type SourceRun struct {
	_      struct{} `cbor:",toarray"`
	Offset int      `json:"offset"`
	Length int      `json:"length"`
	Line   int      `json:"line"`
	Column int      `json:"column"`
}

// Locate returns the line and column in the file of an offset in a scene, or
// zeros if the scene did not come from a text file.
func (m SourceMap) Locate(sceneID string, offset int) (line, column int) {
	run, ok := m.runAt(sceneID, offset)
	if !ok {
		return 0, 0
	}
	return run.Line, run.Column + min(max(offset-run.Offset, 0), run.Length)
}

// Verbatim is Locate for a range, and reports whether the whole range stands
// unchanged on that line, so that an edit to it can be made in the file.
func (m SourceMap) Verbatim(sceneID string, r Range) (line, column int, ok bool) {
	run, ok := m.runAt(sceneID, r[0])
	line, column = m.Locate(sceneID, r[0])
	return line, column, ok && r[0] >= run.Offset && r[1] <= run.Offset+run.Length
}

// runAt returns the last run that starts at or before an offset, or the first.
func (m SourceMap) runAt(sceneID string, offset int) (SourceRun, bool) {
	runs := m[sceneID]
	if len(runs) == 0 {
		return SourceRun{}, false
	}
	after := sort.Search(len(runs), func(i int) bool { return runs[i].Offset > offset })
	return runs[max(after-1, 0)], true
}
