package rules

import (
	"iter"
	"slices"
	"strings"

	"github.com/galley/galley/workers/critique/rules/lexicon"
)

const longestWord = 40 // bytes

// slip is one wrong move of the fingers. The likelier ones are greater.
type slip uint8

const (
	noSlip    slip = iota
	replaced       // one letter for another
	added          // a letter too many
	dropped        // a letter too few
	stuttered      // a double letter for a single one, or the reverse
	swapped        // two letters in the wrong order
)

// corrections yields every string that is one slip from a word. It reuses the bytes.
func corrections(word string) iter.Seq2[[]byte, slip] {
	return func(yield func([]byte, slip) bool) {
		var buffer []byte
		try := func(kind slip, from, to int, put ...byte) bool {
			buffer = append(append(append(buffer[:0], word[:from]...), put...), word[to:]...)
			return yield(buffer, kind)
		}
		for i := 0; i <= len(word); i++ {
			if i+1 < len(word) && word[i] != word[i+1] && !try(swapped, i, i+2, word[i+1], word[i]) {
				return
			}
			if i < len(word) && !try(doubling(added, word[:i], word[i], word[i+1:]), i, i+1) {
				return
			}
			for letter := byte('a'); letter <= 'z'; letter++ {
				if !try(doubling(dropped, word[:i], letter, word[i:]), i, i, letter) ||
					i < len(word) && letter != word[i] && !try(replaced, i, i+1, letter) {
					return
				}
			}
		}
	}
}

// doubling returns stuttered if a letter has its twin beside it, and otherwise kind.
func doubling(kind slip, before string, letter byte, after string) slip {
	if before != "" && before[len(before)-1] == letter || after != "" && after[0] == letter {
		return stuttered
	}
	return kind
}

// slipBetween returns the one slip that turns meant into typed, and where it is.
func slipBetween(typed, meant []rune) (slip, int) {
	at := 0
	for at < min(len(typed), len(meant)) && typed[at] == meant[at] {
		at++
	}
	t, m := typed[at:], meant[at:]
	switch {
	case len(t) == len(m)+1 && slices.Equal(t[1:], m), len(m) == len(t)+1 && slices.Equal(m[1:], t):
		longer, kind := t, added
		if len(m) > len(t) {
			longer, kind = m, dropped
		}
		if at > 0 && typed[at-1] == longer[0] {
			kind = stuttered
		}
		return kind, at
	case len(t) != len(m) || len(t) == 0:
	case slices.Equal(t[1:], m[1:]):
		return replaced, at
	case t[0] == m[1] && t[1] == m[0] && slices.Equal(t[2:], m[2:]):
		return swapped, at
	}
	return noSlip, 0
}

// scrambled reports whether a word is no name but a basic word with two letters swapped.
func scrambled(word string) bool {
	for i := 1; i+1 < len(word) && lexicon.Find(word) == 0; i++ {
		meant := word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]
		if classify(meant) != 0 {
			return true
		}
	}
	return false
}

func isVowel(r rune) bool { return strings.ContainsRune("aeiou", r) }
