package flow

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Clean returns text without the control characters that XML cannot hold, and
// with a space for each line end.
func Clean(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x7f && (r <= 0x85 || r >= '\u2028') }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return ' '
		case r < ' ' && r != '\t', r == 0x7f, r == '\ufeff', r == '\ufffe', r == '\uffff':
			return -1
		}
		return r
	}, text)
}

// NFC normalises text. Latin letters and common punctuation cannot change, and
// looking for anything else is several times faster than the library's check.
func NFC(text string) string {
	const firstCombining = 0xcc // The first byte of U+0300.
	for i := range len(text) {
		if text[i] >= firstCombining && (!strings.HasPrefix(text[i:], "\xe2\x80") || i+2 == len(text) || text[i+2] < 0x90) {
			return norm.NFC.String(text)
		}
	}
	return text
}
