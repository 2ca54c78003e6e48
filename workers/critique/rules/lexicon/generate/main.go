// Command generate builds the lexicon's table from SCOWL's word lists and
// WordNet's database, as Debian's scowl and wordnet-base install them.
package main

import (
	"cmp"
	_ "embed"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/workers/critique/rules/lexicon"
)

// informal holds words of speech and of today's fiction that SCOWL lacks or thinks rare.
//
//go:embed informal.txt
var informal string

func main() {
	scowl := flag.String("scowl", "", "the folder of SCOWL's lists")
	wordnet := flag.String("wordnet", "", "the folder of WordNet's database")
	out := flag.String("out", "", "the table to write")
	flag.Parse()

	entries := readSCOWL(*scowl)
	for word := range strings.FieldsSeq(informal) {
		entries[word] = entries[word].Graded(max(entries[word].Level(), lexicon.Known), 0)
	}
	grammar := readWordNet(*wordnet)
	for word, entry := range entries {
		if entry.Level() != lexicon.Unknown {
			marks, uses := grammar.describe(word)
			entries[word] = (entry | marks).Graded(entry.Level(), uses)
		}
	}
	words := slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(cmp.Compare(entries[b].Level(), entries[a].Level()), cmp.Compare(a, b))
	})
	if err := os.WriteFile(*out, lexicon.Table(words, entries), 0o644); err != nil {
		log.Fatal(err)
	}
}

func lines(folder, name string) []string {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		log.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

// readSCOWL reads lists with names such as british-words.35.
func readSCOWL(folder string) map[string]lexicon.Entry {
	levels := map[string]lexicon.Level{
		"10": lexicon.Basic, "20": lexicon.Common, "35": lexicon.Familiar, "40": lexicon.Known, "50": lexicon.Known,
		"55": lexicon.Uncommon, "60": lexicon.Uncommon, "70": lexicon.Rare, "80": lexicon.Obscure,
	}
	// Oxford's -ize is in british_z, so it counts for both sides and marks neither.
	sides := map[string]lexicon.Entry{
		"american": lexicon.American, "british": lexicon.British, "british_z": lexicon.British,
		"english": lexicon.American | lexicon.British,
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		log.Fatal(err)
	}
	unaccent := transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn)))
	entries := map[string]lexicon.Entry{}
	for _, file := range files {
		list, size, _ := strings.Cut(file.Name(), ".")
		variety, kind, _ := strings.Cut(list, "-")
		level, proper := levels[size], kind == "upper" || kind == "proper-names"
		if level == lexicon.Unknown || variety == "special" || level == lexicon.Obscure && kind != "words" {
			continue
		}
		if kind == "abbreviations" || strings.Contains(variety, "variant") {
			level = min(level, lexicon.Known) // never the word that a slip was meant for
		}
		for _, line := range lines(folder, file.Name()) {
			word := strings.ToLower(line)
			entry := entries[word]
			switch {
			case word == "" || strings.HasSuffix(word, "'s") || kind == "abbreviations" && word != line:
				continue
			case proper && kind != "contractions":
				entry |= lexicon.Proper
			case level >= lexicon.Known:
				entry |= sides[variety]
				fallthrough
			default:
				entry = entry.Graded(max(entry.Level(), level), 0)
			}
			entries[word] = entry
		}
	}
	for _, word := range slices.Collect(maps.Keys(entries)) { // "cafe" is no slip
		if plain, _, _ := transform.String(unaccent, word); plain != word && entries[word].Level() > entries[plain].Level() {
			entries[plain] = entries[plain].Graded(min(entries[word].Level(), lexicon.Known), 0)
		}
	}
	for word, entry := range entries {
		if both := lexicon.American | lexicon.British; entry&both == both {
			entries[word] = entry &^ both
		}
	}
	return entries
}
