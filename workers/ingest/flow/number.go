package flow

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// numberWords maps the cardinals and ordinals that headings use to their values.
var numberWords = sync.OnceValue(func() map[string]int {
	words := map[string]int{"zero": 0}
	series := func(first, step int, lists ...string) {
		for _, list := range lists {
			for i, forms := range strings.Fields(list) {
				for form := range strings.SplitSeq(forms, "/") {
					words[form] = first + i*step
				}
			}
		}
	}
	series(1, 1,
		"one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
		"first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
		"un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
		"premier/première deuxième/seconde troisième quatrième cinquième sixième septième huitième neuvième dixième onzième douzième",
		"eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig",
		"uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte",
		"primero/primera segundo/segunda tercero/tercera cuarto/cuarta quinto/quinta sexto/sexta séptimo/séptima octavo/octava noveno/novena décimo/décima",
		"primo/prima secondo/seconda terzo/terza quarto/quarta quinto sesto/sesta settimo/settima ottavo/ottava nono/nona decimo/decima",
		"первая вторая третья четвертая/четвёртая пятая шестая седьмая восьмая девятая десятая")
	series(20, 10,
		"twenty thirty forty fifty sixty seventy eighty ninety hundred",
		"twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth",
		"vingt trente quarante cinquante soixante")
	const germanStems = "erst zweit dritt viert fünft sechst siebt/siebent acht neunt zehnt elft zwölft dreizehnt vierzehnt fünfzehnt sechzehnt siebzehnt achtzehnt neunzehnt zwanzigst"
	for _, ending := range []string{"er", "es"} {
		series(1, 1, strings.NewReplacer(" ", ending+" ", "/", ending+"/").Replace(germanStems+" "))
	}
	return words
})

// cutWord splits off the leading run of letters and digits.
func cutWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[:len(text)-len(rest)], rest
}

// cutNumber splits off a leading number: in digits, Roman numerals or words.
func cutNumber(text string) (number int, rest string, ok bool) {
	word, rest := cutWord(text)
	if word == "" {
		return 0, text, false
	}
	if word[0] <= '9' {
		number, err := strconv.Atoi(word)
		return number, rest, err == nil && len(word) <= 4
	}
	number, ok = numberWords()[strings.ToLower(word)]
	if !ok {
		number = roman(word)
		return number, rest, number > 0
	}
	for rest != "" && (rest[0] == ' ' || rest[0] == '-') {
		word, after := cutWord(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "and "), "AND "))
		switch next := numberWords()[strings.ToLower(word)]; {
		case next == 100 && number < 10:
			number *= 100
		case next > 0 && next < 10 && number >= 20 && number%10 == 0, next > 0 && next < 100 && number > 0 && number%100 == 0:
			number += next
		default:
			return number, rest, true
		}
		rest = after
	}
	return number, rest, true
}

// roman returns the value of a well-formed numeral below 400, or 0.
func roman(word string) int {
	if len(word) > 12 || word != strings.ToUpper(word) && word != strings.ToLower(word) {
		return 0
	}
	word = strings.ToUpper(word)
	total := 0
	for _, digit := range [...]struct {
		letters string
		value   int
	}{{"C", 100}, {"XC", 90}, {"L", 50}, {"XL", 40}, {"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1}} {
		for strings.HasPrefix(word, digit.letters) {
			word, total = word[len(digit.letters):], total+digit.value
		}
	}
	if word != "" || total >= 400 {
		return 0
	}
	return total
}
