package count

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/prose"
)

// nameUse counts how a capitalised phrase is used.
type nameUse struct {
	Total int `json:"n"`
	// Inner is the uses that do not owe their capital to starting a sentence.
	Inner int `json:"inner,omitempty"`
	// Placed is the uses after an article or a word such as "in".
	Placed int `json:"placed,omitempty"`
	// Speaks is the uses in a speech tag.
	Speaks int `json:"speaks,omitempty"`
	// Acts is the uses as an owner, before what looks like a verb, or in being spoken to.
	Acts int `json:"acts,omitempty"`
}

func (u nameUse) plus(other nameUse) nameUse {
	return nameUse{u.Total + other.Total, u.Inner + other.Inner, u.Placed + other.Placed, u.Speaks + other.Speaks, u.Acts + other.Acts}
}

// loreName is one name of a lore entry.
type loreName struct {
	id    string
	words []string
	part  bool // One word of the name, which after a title may be a relative's.
}

// indexLore lists the lore's names by their first word in lower case, longest first.
func indexLore(lore []manuscript.Lore) map[string][]loreName {
	index := map[string][]loreName{}
	add := func(id string, words []string, part bool) {
		first := strings.ToLower(words[0])
		index[first] = append(index[first], loreName{id, words, part})
	}
	owners := map[string][]string{}
	for _, entry := range lore {
		for i, name := range append([]string{entry.Name}, entry.Aliases...) {
			text := prose.Read(name)
			words := bareWords(text, text.Words)
			if len(words) == 0 {
				continue
			}
			add(entry.ID, words, false)
			for _, part := range []string{words[0], words[len(words)-1]} {
				if i == 0 && len(words) > 1 && isCharacter(entry) && capitalised(part) && titleOf(part) == "" && !isCommon(part) {
					owners[part] = append(owners[part], entry.ID)
				}
			}
		}
	}
	for part, ids := range owners { // "Mira" is Mira Voss, unless there are two.
		if len(ids) == 1 {
			add(ids[0], []string{part}, true)
		}
	}
	for _, names := range index {
		slices.SortStableFunc(names, func(a, b loreName) int { return cmp.Compare(len(b.words), len(a.words)) })
	}
	return index
}

func isCharacter(entry manuscript.Lore) bool {
	return entry.Type == "" || strings.EqualFold(entry.Type, "character")
}

// bareWords returns words without a possessive, a contraction or a French elision.
func bareWords(text *prose.Text, words []prose.Word) []string {
	bare := make([]string, len(words))
	for i, word := range words {
		bare[i] = text.Slice(word.Span)
		if !strings.ContainsAny(bare[i], "'’") {
			continue
		}
		bare[i] = strings.ReplaceAll(bare[i], "'", "’")
		cut := strings.LastIndex(bare[i], "’")
		head, tail := bare[i][:cut], bare[i][cut+len("’"):]
		if listed(" s d ll ve re m t ", tail) {
			bare[i] = head
		} else if capitalised(tail) && (head == "d" || head == "qu" || head == "lorsqu") {
			bare[i] = tail
		}
	}
	return bare
}

// readNames counts the lore's names in a text, and the other phrases that may be names.
func readNames(text *prose.Text, lore map[string][]loreName) (known map[string]int, found map[string]nameUse) {
	known, found = map[string]int{}, map[string]nameUse{}
	for _, sentence := range text.Sentences {
		s := clause{text: text, words: text.Words[sentence.Words.From:sentence.Words.To]}
		s.bare = bareWords(text, s.words)
		for i := 0; i < len(s.words); {
			if name, ok := s.loreAt(i, lore); ok {
				known[name.id]++
				i += len(name.words)
				continue
			}
			end := i
			for end < len(s.words) && s.mayName(end) && (end == i || s.joined(end)) {
				if _, ok := s.loreAt(end, lore); ok {
					break
				}
				end++
			}
			if end > i && titleOf(s.bare[end-1]) == "" && !isLandmark(s.bare[i:end]) {
				name := strings.Join(s.bare[i:end], " ")
				found[name] = found[name].plus(s.use(i, end))
			}
			i = max(end, i+1)
		}
	}
	return known, found
}

// clause is the words of one sentence.
type clause struct {
	text  *prose.Text
	words []prose.Word
	bare  []string
}

func (c clause) gapBefore(i int) string { return c.text.Source[c.words[i-1].End:c.words[i].Start] }

// joined reports whether word i can go on a name that the one before began.
func (c clause) joined(i int) bool {
	gap, previous := strings.TrimSpace(c.gapBefore(i)), c.bare[i-1]
	if gap == "." {
		return titleOf(previous) != "" || utf8.RuneCountInString(previous) == 1
	}
	return gap == "" && (strings.HasSuffix(c.text.Slice(c.words[i-1].Span), previous) || strings.Contains(previous, "’"))
}

// continuesName reports whether word i follows a title or a given name.
func (c clause) continuesName(i int) bool {
	return i > 0 && c.mayName(i-1) && c.joined(i) && (i > 1 || titleOf(c.bare[0]) != "")
}

func (c clause) loreAt(i int, lore map[string][]loreName) (loreName, bool) {
	if len(lore) == 0 {
		return loreName{}, false
	}
	for _, name := range lore[strings.ToLower(c.bare[i])] {
		matches := i+len(name.words) <= len(c.words) && (!name.part || !c.continuesName(i))
		for j := 0; matches && j < len(name.words); j++ {
			want, word := name.words[j], c.bare[i+j]
			matches = strings.EqualFold(word, want) && (capitalised(word) || !capitalised(want) || isCommon(want) && len(name.words) > 1) &&
				(j == 0 || strings.Trim(c.gapBefore(i+j), " .\n\u00a0") == "")
		}
		if matches {
			return name, true
		}
	}
	return loreName{}, false
}

func (c clause) mayName(i int) bool {
	word := c.bare[i]
	if !capitalised(word) {
		return listed(" madame mademoiselle monsieur ", word)
	}
	return !isCommon(word) && (word != strings.ToUpper(word) || word == "M")
}

func (c clause) use(i, end int) nameUse {
	use := nameUse{Total: 1}
	if !strings.HasSuffix(c.text.Slice(c.words[end-1].Span), c.bare[end-1]) || end < len(c.words) && c.gapBefore(end) == " " && isVerb(c.bare[end]) {
		use.Acts = 1
	}
	alone := (i == 0 || strings.HasPrefix(c.gapBefore(i), ",")) && (end == len(c.words) || c.gapBefore(end) != " ")
	if alone && c.words[i].Voice == prose.Dialogue {
		use.Acts = 1
	}
	if i > 0 && !strings.ContainsAny(c.gapBefore(i), `"“„«‘—:.!?(`) && c.words[i].Voice == c.words[i-1].Voice {
		use.Inner = 1
		if listed(placing, c.bare[i-1]) {
			use.Placed = 1
		}
	}
	for back := max(i-2, 0); back < i; back++ { // “Go,” said Mira; “Go,” Mira said.
		if c.words[back].Voice == prose.Dialogue && c.words[i].Voice == prose.Narration && use.Placed == 0 {
			use.Inner, use.Speaks = 1, 1
		}
	}
	return use
}

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// listed reports whether word, in any case, is in a list that starts and ends with a space.
func listed(list, word string) bool { return strings.Contains(list, " "+strings.ToLower(word)+" ") }
