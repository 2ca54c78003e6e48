package styles

import (
	"strings"
	"unicode"
)

// blanks are the characters that tidy may remove. Non-breaking and other
// special spaces are taken to be meant.
const blanks = " \t\r\n\u200b\ufeff"

// tidy removes white space that a reader would not miss. It keeps hard breaks,
// and indents that carry meaning.
func tidy(d *draft, language string) {
	inNotes := false
	for start := 0; start < len(d.text); {
		skipped := strings.IndexAny(d.text[start:], blanks)
		if skipped < 0 {
			return
		}
		inNotes = inNotes || strings.HasPrefix(d.text[start:], "[^") && strings.Contains(d.text[start:start+skipped], "]:")
		start += skipped
		end := len(d.text) - len(strings.TrimLeft(d.text[start:], blanks))
		if run := d.text[start:end]; start == 0 || end == len(d.text) || strings.Contains(run, "\n") {
			d.replace(start, end, tidyLineEnd(d.text[:start], run, d.text[end:], inNotes), "White space at the end or start of a line")
		} else {
			d.replace(start, end, tidyGap(d.text[:start], run, d.text[end:], language), "Extra space")
		}
		start = end
	}
}

// tidyGap returns what the run between two things on one line should be.
func tidyGap(head, run, tail, language string) string {
	if !strings.ContainsAny(run, " \t\r") {
		if before(head, len(head)) >= 0xE00 && inWord(before(head, len(head))) {
			return run // Thai, Khmer and others mark the ends of words this way.
		}
		return ""
	}
	tight := ",.;:!?"
	if language == "fr" {
		tight = ",."
	}
	if strings.ContainsRune(tight, rune(tail[0])) && inWord(before(head, len(head))) {
		// Not ". . .", ".45" or ":-)".
		next := after(tail, 1)
		if (unicode.IsSpace(next) || strings.ContainsRune(`"'”’`, next)) && !strings.HasPrefix(strings.TrimLeft(tail[1:], " \u00a0"), ".") {
			return ""
		}
	}
	return " "
}

// tidyLineEnd returns what a run that ends or starts a line should be.
func tidyLineEnd(head, run, tail string, inNotes bool) string {
	lines := strings.Split(strings.ReplaceAll(run, "\r\n", "\n"), "\n")
	trailing, indent, breaks := lines[0], lines[len(lines)-1], min(len(lines)-1, 2)
	line := head[strings.LastIndexByte(head, '\n')+1:]
	nextLine, _, _ := strings.Cut(tail, "\n")
	runsOn := breaks == 1 && strings.Trim(line, "> ") != "" && strings.Trim(nextLine, ">"+blanks) != ""
	backslash := strings.HasSuffix(head, `\`)
	switch {
	case runsOn && strings.HasSuffix(trailing, "  "):
		trailing = "  "
	case runsOn && backslash && trailing != "":
		trailing = " " // or the backslash would become a hard break
	default:
		trailing = ""
	}
	verse := runsOn && (trailing == "  " || backslash)
	if tail == "" || !verse && !inNotes && !strings.ContainsRune(">[", rune(tail[0])) {
		indent = ""
	}
	if head == "" {
		breaks = 0
	} else if tail == "" {
		breaks = min(breaks, 1)
	}
	return trailing + strings.Repeat("\n", breaks) + indent
}
