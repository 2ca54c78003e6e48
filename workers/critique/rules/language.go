package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
)

// undetermined is the BCP 47 tag for a language that is not known.
const undetermined = "und"

// languageOf knows very common words that few languages share.
func languageOf(word string) string {
	switch word {
	case "the", "and", "of", "that", "with", "his", "she", "had", "you", "it", "they", "not", "from", "were", "this", "what", "said":
		return "en"
	case "les", "et", "est", "une", "dans", "qui", "pas", "elle", "pour", "vous", "avec", "était", "avait", "sur", "au", "je":
		return "fr"
	case "und", "der", "nicht", "das", "ich", "sie", "ein", "sich", "mit", "auf", "eine", "ist", "dem", "zu", "aber", "hatte":
		return "de"
	case "el", "los", "las", "y", "pero", "había", "muy", "cuando", "sus", "dijo":
		return "es"
	case "che", "di", "gli", "della", "è", "sono", "più", "aveva", "anche", "nel":
		return "it"
	case "não", "uma", "com", "os", "ao", "ela", "ele", "muito", "você", "em":
		return "pt"
	case "het", "een", "niet", "ik", "zijn", "hij", "op", "maar", "naar", "voor":
		return "nl"
	}
	return ""
}

func (p *page) languageVotes() counts {
	votes, english := counts{}, 0
	for i := range p.tokens {
		if language := languageOf(p.tokens[i].low); language == "en" {
			english++
		} else if language != "" {
			votes[language]++
		}
	}
	votes["en"] = english
	return votes
}

// learnLanguage trusts the text over its label, since word processors label by default.
func learnLanguage(declared string, votes counts, words int) string {
	const enough, shareOfCommonWords = 40, 20 // one word in twenty
	declared, _, _ = strings.Cut(strings.ToLower(strings.ReplaceAll(declared, "_", "-")), "-")
	best := "en"
	for _, language := range slices.Sorted(maps.Keys(votes)) {
		if votes[language] > votes[best] {
			best = language
		}
	}
	evident := votes[best]*shareOfCommonWords >= words && votes[best] >= 3
	labelledOther := declared != "" && declared != "en" && declared != undetermined
	switch {
	case labelledOther && (best != "en" || !evident || words < enough):
		return declared
	case evident:
		return best
	case words >= enough && votes["en"]*shareOfCommonWords*2 < words:
		return undetermined
	}
	return "en"
}

func languageNotices(language string) []manuscript.Notice {
	if language == "en" {
		return nil
	}
	names := map[string]string{
		"fr": "in French", "de": "in German", "es": "in Spanish", "it": "in Italian", "pt": "in Portuguese", "nl": "in Dutch",
	}
	return []manuscript.Notice{{Code: "language", Message: fmt.Sprintf(
		"The book is %s, so the rules for English spelling, grammar and style were left out.", cmp.Or(names[language], "not in English"),
	)}}
}
