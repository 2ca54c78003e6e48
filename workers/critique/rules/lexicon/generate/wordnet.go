package main

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/workers/critique/rules/lexicon"
)

// class is one of WordNet's four parts of speech.
type class struct {
	// uses maps each lemma to one more than its count in the tagged texts.
	uses      map[string]int
	irregular map[string][]string
}

type grammar struct {
	noun, verb, adjective, adverb class
	people                        map[string]bool
}

func readWordNet(folder string) *grammar {
	g := &grammar{people: map[string]bool{}}
	const personFile = "18"
	persons := map[string]bool{}
	for _, line := range lines(folder, "data.noun") {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && fields[1] == personFile {
			persons[fields[0]] = true
		}
	}
	for name, c := range map[string]*class{"noun": &g.noun, "verb": &g.verb, "adj": &g.adjective, "adv": &g.adverb} {
		*c = class{map[string]int{}, map[string][]string{}}
		for _, line := range lines(folder, "index."+name) {
			fields := strings.Fields(line)
			if len(fields) < 3 || fields[1] != "n" && fields[1] != "v" && fields[1] != "a" && fields[1] != "r" {
				continue // the licence
			}
			c.uses[fields[0]] = 1
			if senses, _ := strconv.Atoi(fields[2]); name == "noun" {
				g.people[fields[0]] = persons[fields[len(fields)-senses]]
			}
		}
		for _, line := range lines(folder, name+".exc") {
			fields := strings.Fields(line)
			c.irregular[fields[0]] = fields[1:]
		}
	}
	byDigit := map[byte]class{'1': g.noun, '2': g.verb, '3': g.adjective, '4': g.adverb, '5': g.adjective}
	for _, line := range lines(folder, "cntlist.rev") { // lemma%1:18:00:: sense count
		fields := strings.Fields(line)
		lemma, key, _ := strings.Cut(fields[0], "%")
		if count, _ := strconv.Atoi(fields[2]); byDigit[key[0]].uses[lemma] > 0 {
			byDigit[key[0]].uses[lemma] += count
		}
	}
	return g
}

// stem returns the most used lemma that word comes from by swapping an ending,
// given as pairs of ending and replacement, or irregularly.
func (c class) stem(word string, irregular bool, endings ...string) string {
	var stems []string
	if irregular {
		stems = slices.Clone(c.irregular[word])
	}
	for pair := range slices.Chunk(endings, 2) {
		if stem, ok := strings.CutSuffix(word, pair[0]); ok && len(stem+pair[1]) > 1 && !slices.Contains(c.irregular[word], word) {
			stems = append(stems, stem+pair[1])
		}
	}
	best := ""
	for _, stem := range stems {
		if stem != word && c.uses[stem] > c.uses[best] {
			best = stem
		}
	}
	return best
}

// describe returns what a word can be, and the logarithm of its uses.
func (g *grammar) describe(word string) (lexicon.Entry, int) {
	var entry lexicon.Entry
	mostly := [...]lexicon.Entry{lexicon.MostlyNoun, lexicon.MostlyVerb, lexicon.MostlyAdjective, lexicon.MostlyAdverb}
	var weights [len(mostly)]int
	add := func(part int, lemma string, marks lexicon.Entry) {
		if uses := [...]class{g.noun, g.verb, g.adjective, g.adverb}[part].uses[lemma]; uses > 0 {
			entry |= marks
			weights[part] = max(weights[part], uses)
			if part == 0 && g.people[lemma] {
				entry |= lexicon.Person
			}
		}
	}
	endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
	add(0, word, lexicon.Noun)
	add(1, word, lexicon.Verb)
	add(2, word, lexicon.Adjective)
	add(3, word, lexicon.Adverb)
	if !endsIn("ss") {
		sibilants := []string{"s", "", "ies", "y", "ses", "s", "xes", "x", "zes", "z", "ches", "ch", "shes", "sh", "oes", "o"}
		add(0, g.noun.stem(word, true, append(sibilants, "men", "man")...), lexicon.Plural)
		add(1, g.verb.stem(word, endsIn("s"), sibilants...), lexicon.Present)
	}
	add(1, g.verb.stem(word, endsIn("ing"), "ing", "", "ing", "e"), lexicon.Gerund)
	add(1, g.verb.stem(word, !endsIn("ing") && !endsIn("s"), "ed", "", "ed", "e"), pastForms(word))
	add(2, g.adjective.stem(word, endsIn("er") || word == "worse", "er", "", "er", "e"), lexicon.Adjective|lexicon.Comparative)
	add(2, g.adjective.stem(word, endsIn("st"), "est", "", "est", "e"), lexicon.Adjective)
	if slices.Contains(strings.Fields(unchanging), word) {
		entry |= pastForms(word)
	}
	most := slices.Max(weights[:])
	if most == 0 {
		return 0, 0
	}
	return entry | mostly[slices.Index(weights[:], most)], min(7, int(math.Log(float64(most))/math.Log(3)+0.5))
}

// WordNet lists irregular verbs without saying which form is which.
const (
	unchanging = "beat become bet bid burst cast come cost cut hit hurt let overcome put quit read rid run set shed shut " +
		"slit spit split spread thrust upset"
	onlyPast = "arose ate awoke bade became befell began bit blew bore broke came chose did drank drew drove fell flew " +
		"forbade foresaw forgave forgot forsook froze gave grew hid knew mistook overcame overthrew overtook ran rang " +
		"rode rose sang sank saw shook shrank slew smote spoke sprang stank stole strode strove swam swore threw took " +
		"tore trod undertook underwent undid went withdrew woke wore wove wrote"
	onlyParticiple = "become begun borne come done drunk gone lain overcome run rung shrunk slain sung swum undergone undone"
)

func pastForms(word string) lexicon.Entry {
	strong := strings.HasSuffix(word, "en") || strings.HasSuffix(word, "wn") || strings.HasSuffix(word, "orn")
	switch {
	case slices.Contains(strings.Fields(onlyPast), word):
		return lexicon.Past
	case strong || slices.Contains(strings.Fields(onlyParticiple), word):
		return lexicon.Participle
	}
	return lexicon.Past | lexicon.Participle
}
