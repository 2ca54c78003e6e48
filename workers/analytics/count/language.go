package count

import (
	"cmp"
	"strings"
)

// markerOf returns the language of a word that is common in it and rare in the others.
func markerOf(word string) string {
	switch word {
	case "the", "and", "she", "with", "that", "it", "of":
		return "en"
	case "les", "et", "elle", "dans", "une", "est", "pas", "avec":
		return "fr"
	case "und", "nicht", "sie", "ich", "ein", "sich", "das", "mit":
		return "de"
	}
	return ""
}

// languageOf returns the primary subtag of the declared language, or else the
// language that the words show, or "und".
func languageOf(declared string, tallies []Tally) string {
	if primary, _, _ := strings.Cut(strings.ToLower(declared), "-"); primary != "" && primary != "und" {
		return primary
	}
	const rarest = 30 // One word in so many is a marker, at least.
	words, markers := 0, map[string]int{}
	for _, tally := range tallies {
		words += tally.Words
		for language, n := range tally.Markers {
			markers[language] += n
		}
	}
	best := ""
	for _, language := range []string{"en", "fr", "de"} {
		if markers[language] > max(markers[best], words/rarest) {
			best = language
		}
	}
	return cmp.Or(best, "und")
}

// pronoun returns the language and person of a first- or second-person pronoun.
func pronoun(word string) (language string, person int) {
	if cut := strings.IndexAny(word, "'’"); cut > 0 {
		word = word[:cut]
	}
	switch word {
	case "i", "me", "my", "myself", "we", "us", "our":
		return "en", 1
	case "you", "your", "yourself":
		return "en", 2
	case "je", "j", "moi", "mon", "ma", "mes", "nous":
		return "fr", 1
	case "tu", "toi", "vous", "votre":
		return "fr", 2
	case "ich", "mich", "mir", "mein", "meine", "wir", "uns":
		return "de", 1
	case "du", "dich", "dir", "dein", "deine":
		return "de", 2
	}
	return "", 0
}

// person names the narration's person, or is empty where there is too little to tell.
func (t Tally) person(language string) string {
	const leastNarration, firstPer1000, secondPer1000 = 50, 15, 25
	first, second := t.Pronouns[language][0], t.Pronouns[language][1]
	switch {
	case t.Narrated < leastNarration || language != "en" && language != "fr" && language != "de":
		return ""
	case second > 2*first && second*1000 >= secondPer1000*t.Narrated:
		return "second"
	case first*1000 >= firstPer1000*t.Narrated:
		return "first"
	}
	return "third"
}

// syllables estimates those of a lower-case English word: its groups of
// vowels, less a silent e, plus the groups that are said as two.
func syllables(word string) (n int) {
	for part := range strings.SplitSeq(word, "-") {
		n += max(partSyllables(part), 1)
	}
	return n
}

func partSyllables(word string) (n int) {
	if cut := strings.IndexAny(word, "'’"); cut > 0 {
		if word = word[:cut]; endsWith(word, "dn", "sn") {
			n++
		}
	}
	vowel := func(i int) bool { return i >= 0 && i < len(word) && strings.IndexByte("aeiouy\xc3", word[i]) >= 0 }
	for i := range len(word) {
		switch rest := word[i:]; {
		case !vowel(i):
		case !vowel(i - 1), rest == "ing" || rest == "ings":
			n++
		case word[i-1] == 'i' && (rest[0] == 'a' || rest[0] == 'o' || strings.HasPrefix(rest, "et")) && !endsWith(word[:i-1], "c", "t", "s", "g", "ll", "n", "sh", "x"):
			n++
		case word[i-1] == 'u' && rest[0] == 'a' && !endsWith(word[:i-1], "q", "g"):
			n++
		}
	}
	stem := word
	for _, suffix := range []string{"ly", "ful", "less", "ness", "ment", "ments"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	switch {
	case stem == word && endsWith(stem, "ed") && !endsWith(stem, "ted", "ded"),
		stem == word && endsWith(stem, "es") && !endsWith(stem, "ses", "zes", "ces", "ges", "xes", "ches", "shes"):
		stem = stem[:len(stem)-1]
	}
	last := len(stem) - 1
	sounded := endsWith(stem, "le") && !vowel(last-2) && !endsWith(stem, "lle", "rle")
	if endsWith(stem, "e") && !vowel(last-1) && !sounded && strings.ContainsAny(stem[:last], "aeiouy") {
		n--
	}
	if len(word) > 5 && (strings.HasPrefix(word, "some") || strings.HasPrefix(word, "every")) && !vowel(5) {
		n--
	}
	return n
}

func endsWith(word string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}
