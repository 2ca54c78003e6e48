package rules

import (
	"strings"

	"github.com/galley/galley/workers/critique/rules/lexicon"
)

// rarerConfusion knows the pairs that one neighbouring word can tell apart.
func (c *checker) rarerConfusion(i int) (meant, why string) {
	before, next, then := c.near(i, -1), c.near(i, 1), c.near(i, 2)
	wantsVerb := before.in(modal) && (c.near(i, -2).in(subject) || !before.is("will might can may must")) ||
		before.in(do) && strings.HasSuffix(before.low, "n't") || before.in(contraction) && strings.HasSuffix(before.low, "'ll")
	wantsNoun := before.in(article|possessive) && !before.in(object)
	nominative := before.class == subject
	const verb, noun = "a verb is needed here", "a noun is needed here"
	switch c.tokens[i].low {
	case "to":
		return when((next.is("late") || next.is("much many") && before.in(be|contraction) ||
			next.Is(lexicon.MostlyAdjective) && !next.Is(lexicon.Verb) && !next.capital && (before.in(be|contraction) || before.is("far much"))) &&
			(then == &nothing && c.endsClause(i+1) || then.is("to for")), "too", "it means “more than enough”")
	case "too":
		return when(before != &nothing && (next.in(object) && !next.in(subject) || next.is("be") && !before.in(subject|modal) ||
			next.Is(lexicon.MostlyVerb) && next.Is(lexicon.Verb) && !next.Is(anyModifier) && !before.in(subject) && !before.named() && !before.Is(anyNoun) ||
			next.in(article|possessive) && before.is("went go going came come back said turned")), "to", "it leads into a verb or a noun")
	case "loose":
		return when(wantsVerb || before.low == "to" && next.is("my your his her our their it you him them weight control sight"), "lose", verb)
	case "affect":
		return when(wantsNoun || before.is("no any little some"), "effect", noun)
	case "effect":
		return when((wantsVerb || before.low == "to" || before.low == "not") && next.is("me him us them you"), "affect", verb)
	case "breath":
		return when(wantsVerb || nominative || before.low == "to" && !c.near(i, -2).is("breath"), "breathe", verb)
	case "breathe":
		return when(wantsNoun || before.is("deep of"), "breath", noun)
	case "past":
		return when(nominative, "passed", verb)
	case "passed":
		return when(before.is("walked ran drove went rushed hurried brushed flew rode walk"), "past", "it says where, and is no verb here")
	case "accept":
		return when(next.low == "for" && !wantsVerb && !before.in(particle|preposition|auxiliary) && !nominative, "except", "it means “but for”")
	case "except":
		return when(wantsVerb && c.near(i, -2).in(subject) && next.in(article|possessive|object) && !next.in(subject), "accept", verb)
	case "quiet":
		return when(next.is("a an sure certain right") && (before.in(be|contraction) || before.low == "not") && !then.is("moment while minute now"), "quite", "it means “fairly” or “wholly”")
	case "quite":
		return when(before.is("very keep kept") && next == &nothing || wantsNoun && next.surelyNoun() && !next.Is(lexicon.Adjective), "quiet", "it means “silent”")
	case "weather":
		return when(next.low == "or" && then.low == "not" || next.in(subject) && before.is("know wondered wonder decide sure asked"), "whether", "it offers a choice")
	case "where":
		return when(before.is("we they") && (next.Is(lexicon.Gerund) || next.is("all not") || next.Is(lexicon.MostlyAdjective)), "were", verb)
	case "were":
		return when(next.is("is are was did"), "where", "it asks for a place")
	case "we're":
		return when(before.is("they we you there"), "were", verb)
	case "lead":
		return when(before.is("he she") && !c.near(i, -2).in(auxiliary) || before.is("had been") && next.in(object|article), "led", "that is the past of “lead”")
	case "new":
		return when(nominative && !c.near(i, -2).in(be), "knew", verb)
	case "know":
		return when(next.is("longer idea") || before.is("was is had") && next.is("one way doubt more"), "no", "it means “not any”")
	case "here":
		return when(wantsVerb && c.near(i, -2).in(subject) && next.is("you me him them it the"), "hear", verb)
	case "threw":
		return when(before.is("went go walked ran passed came get got halfway"), "through", "it says where, and is no verb here")
	case "form":
		return when(before.is("away came far apart") && next.in(article|possessive|object), "from", "it says where, and is no noun here")
	case "advise":
		return when(wantsNoun || before.is("some good of"), "advice", noun)
	case "advice":
		return when(wantsVerb || nominative, "advise", verb)
	case "chose":
		return when(wantsVerb || before.low == "to", "choose", "the plain verb is needed here")
	case "choose":
		return when(before.is("he she") && !c.near(i, -2).in(auxiliary|conjunction), "chose", "that is the past of “choose”")
	case "peak":
		return when(before.low == "sneak" || before.low == "a" && c.near(i, -2).is("take took sneak") && next.is("at inside"), "peek", "it means a quick look")
	case "peaked":
		return when(next.in(possessive) && then.is("interest curiosity"), "piqued", "it means “aroused”")
	case "baited":
		return when(next.low == "breath", "bated", "it means “held back”")
	case "reign":
		return when(before.low == "free" || before.low == "to" && next.low == "in" && then.is("his her my their") && c.near(i, 3).is("temper anger horse"), "rein", "the image is of a horse")
	case "shuttered":
		return when(nominative && (next == &nothing || next.is("at as with")), "shuddered", "it means “trembled”")
	case "bare":
		return when(wantsVerb && (next.is("it to") || next.low == "the" && then.is("thought sight")), "bear", "it means “endure”")
	case "site":
		return when(before.is("caught catch lost lose") && next.low == "of", "sight", "it means seeing")
	}
	return "", ""
}

func when(holds bool, meant, why string) (string, string) {
	if holds {
		return meant, why
	}
	return "", ""
}
