package styles

import (
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// before returns the character that a reader sees before byte i, looking past
// emphasis. The start of the text reads as a line's end.
func before(text string, i int) rune {
	r, size := utf8.DecodeLastRuneInString(strings.TrimRight(text[:i], "*"))
	if size == 0 {
		return '\n'
	}
	return r
}

// after is before, in the other direction.
func after(text string, i int) rune {
	r, size := utf8.DecodeRuneInString(strings.TrimLeft(text[i:], "*"))
	if size == 0 || strings.HasPrefix(text[i:], "\\\n") {
		return '\n'
	}
	return r
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func wordBefore(text string, i int) string {
	return text[len(strings.TrimRightFunc(text[:i], inWord)):i]
}

func wordAfter(text string, i int) string {
	return text[i : len(text)-len(strings.TrimLeftFunc(text[i:], inWord))]
}

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func capitalise(word string) string {
	i := strings.IndexFunc(word, inWord)
	if i < 0 {
		return word
	}
	first, size := utf8.DecodeRuneInString(word[i:])
	return word[:i] + string(unicode.ToTitle(first)) + word[i+size:]
}

func shouted(word string) bool {
	return utf8.RuneCountInString(word) > 1 && capitalised(word) && word == strings.ToUpper(word)
}

// listed reports whether word, in any case, is in a list that starts and ends
// with a space.
func listed(list, word string) bool {
	return word != "" && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

var verbatimPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[[:punct:]]|\[\^[^\]\s]+\]|(?:https?://|www\.)[^\s"'“”‘’]+`)
})

// verbatim is the byte ranges that are not prose, in order: escapes, the
// labels of footnotes, and web addresses.
type verbatim [][]int

func findVerbatim(text string) verbatim {
	if !strings.ContainsAny(text, `\^/`) && !strings.Contains(text, "www.") {
		return nil
	}
	return verbatimPattern().FindAllStringIndex(text, -1)
}

// holds reports whether a verbatim range holds the whole of [start, end) and more.
func (v verbatim) holds(start, end int) bool {
	i := sort.Search(len(v), func(i int) bool { return v[i][1] > start })
	return i < len(v) && v[i][0] <= start && end <= v[i][1] && end-start < v[i][1]-v[i][0]
}
