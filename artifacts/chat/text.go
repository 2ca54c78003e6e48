package chat

import (
	"strings"
	"unicode/utf8"
)

// Split cuts text into consecutive pieces of at most about limit tokens each,
// of similar size, that join up to the text again. It cuts between paragraphs
// where it can, then between lines, sentences and words.
func Split(text string, limit int) []string {
	limit = max(limit, 8)
	var pieces []string
	for left := Estimate(text); left > limit; left = Estimate(text) {
		share := left / ((left + limit - 1) / limit)
		at := cutNear(text, reach(text, share), reach(text, limit))
		pieces, text = append(pieces, text[:at]), text[at:]
	}
	if text != "" {
		pieces = append(pieces, text)
	}
	return pieces
}

// Head returns the start of text, up to about limit tokens.
func Head(text string, limit int) string {
	end := reach(text, limit)
	if end == len(text) || end == 0 {
		return text[:end]
	}
	return text[:cutNear(text, end, end)]
}

// Tail returns the end of text, up to about limit tokens, from a word's start.
func Tail(text string, limit int) string {
	start := len(text)
	for tenths := 0; start > 0 && tenths < limit*10; {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		tenths, start = tenths+weight(r), start-size
	}
	if gap := strings.IndexAny(text[start:], " \n"); start > 0 && gap >= 0 {
		start += gap + 1
	}
	return text[start:]
}

// reach is the length in bytes of the longest prefix within limit tokens.
func reach(text string, limit int) int {
	tenths := 0
	for at, r := range text {
		if tenths += weight(r); tenths > limit*10 {
			return at
		}
	}
	return len(text)
}

// cutNear finds the best place to cut that is near ideal and not past end.
func cutNear(text string, ideal, end int) int {
	for _, seam := range []string{"\n\n", "\n", ".” ", ". ", "? ", "! ", "。", " "} {
		if at := strings.Index(text[ideal:end], seam); at >= 0 {
			return ideal + at + len(seam)
		}
		if at := strings.LastIndex(text[:ideal], seam); at > ideal/3 {
			return at + len(seam)
		}
	}
	return ideal
}

// Fence sets text apart as material for a prompt. The tag is lengthened until
// the text does not hold it, so nothing in the text can close the fence.
func Fence(tag, text string) string {
	for strings.Contains(text, "</"+tag) {
		tag += "-x"
	}
	return "<" + tag + ">\n" + text + "\n</" + tag + ">"
}

// Object returns the part of a reply from its first brace to its last, which
// leaves out the code fences and remarks that models put around JSON.
func Object(text string) string {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start {
		return ""
	}
	return text[start : end+1]
}
