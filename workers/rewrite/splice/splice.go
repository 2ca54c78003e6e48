// Package splice makes a proposal's edits in the text file that its scenes
// were imported from, and leaves every other byte as the author had it: front
// matter, line wrapping, line ends and the way emphasis is marked.
package splice

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/artifacts/manuscript"
)

// File is a UTF-8 text file, with the edits made so far.
type File struct {
	text    string
	lines   [][2]int // The bytes of each line, without its end.
	newline string
	cuts    []cut
	// line, column and at are where the last look-up ended.
	line, column, at int
}

// cut replaces the bytes [start, end).
type cut struct {
	start, end int
	with       string
}

// Open finds the lines of a file as an import counts them.
func Open(text string) *File {
	f := &File{text: text}
	for start := len(text) - len(strings.TrimPrefix(text, "\ufeff")); ; {
		length := strings.IndexAny(text[start:], "\r\n\v\f\u0085\u2028\u2029")
		if length < 0 {
			f.lines = append(f.lines, [2]int{start, len(text)})
			return f
		}
		end := start + length
		f.lines = append(f.lines, [2]int{start, end})
		_, size := utf8.DecodeRuneInString(text[end:])
		for _, pair := range []string{"\r\n", "\r\r\n", "\f\n", "\n\f"} {
			if strings.HasPrefix(text[end:], pair) {
				size = len(pair)
			}
		}
		if start = end + size; f.newline == "" {
			f.newline = text[end:start]
		}
	}
}

// Edit makes an edit of the scene that runs maps, and reports whether it
// could: the file must spell the words that change as the scene does, though
// it may break its lines among them.
func (f *File) Edit(runs []manuscript.SourceRun, edit manuscript.Edit) bool {
	before, after, from := []rune(edit.Before), []rune(edit.After), edit.Range[0]
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after, from = before[1:], after[1:], from+1
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	to := from + len(before)
	first := sort.Search(len(runs), func(i int) bool { return runs[i].Offset > from }) - 1
	last := max(first, sort.Search(len(runs), func(i int) bool { return runs[i].Offset+runs[i].Length >= to }))
	if first < 0 || last == len(runs) {
		return false
	}
	start, startFound := f.offset(runs[first], from)
	end, endFound := f.offset(runs[last], to)
	if !startFound || !endFound || end < start || !slices.Equal(strings.Fields(norm.NFC.String(f.text[start:end])), strings.Fields(string(before))) {
		return false
	}
	with := string(after)
	if f.newline != "" {
		with = strings.ReplaceAll(with, "\n", f.newline)
	}
	f.cuts = append(f.cuts, cut{start, end, with})
	return true
}

// offset returns the byte of the file at which a point of a run lies.
func (f *File) offset(run manuscript.SourceRun, point int) (int, bool) {
	if point < run.Offset || point > run.Offset+run.Length || run.Line < 1 || run.Line > len(f.lines) {
		return 0, false
	}
	column, line := run.Column+point-run.Offset, f.lines[run.Line-1]
	if f.line != run.Line || f.column > column {
		f.line, f.column, f.at = run.Line, 1, line[0]
	}
	for f.at < line[1] {
		if r, size := utf8.DecodeRuneInString(f.text[f.at:]); r < ' ' && r != '\t' || r == 0x7f || r == '\ufeff' {
			f.at += size // An import drops these.
			continue
		} else if f.column >= column {
			break
		}
		size := norm.NFC.NextBoundaryInString(f.text[f.at:line[1]], true)
		f.column += utf8.RuneCountInString(norm.NFC.String(f.text[f.at : f.at+size]))
		f.at += size
	}
	return f.at, f.column == column
}

// String returns the file with its edits.
func (f *File) String() string {
	slices.SortStableFunc(f.cuts, func(a, b cut) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, c := range f.cuts {
		out.WriteString(f.text[done:max(c.start, done)] + c.with)
		done = max(c.end, done)
	}
	return out.String() + f.text[done:]
}
