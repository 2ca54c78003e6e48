// Package prose reads fiction: its words, its sentences, and its dialogue
// apart from its narration.
package prose

import "unicode"

// CountWords counts the runs between white space, em dashes, en dashes or
// "--" that hold a letter or a digit.
func CountWords(text string) int {
	words, counted, previous := 0, false, rune(0)
	for _, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if !counted {
				words++
			}
			counted = true
		case unicode.IsSpace(r), r == '—', r == '–', r == '-' && previous == '-':
			counted = false
		}
		previous = r
	}
	return words
}
