package instruct

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/artifacts/chat"
)

// unwrap takes off what models put around a passage: a line that announces it,
// a code fence, the prompt's tags. Whatever the original has itself stays.
func unwrap(original, reply string) string {
	reply = strings.TrimSpace(strings.ReplaceAll(reply, "\r\n", "\n"))
	if first, rest, _ := strings.Cut(reply, "\n"); announces(first) && !announces(strings.SplitN(original, "\n", 2)[0]) {
		reply = strings.TrimSpace(rest)
	}
	if strings.HasPrefix(reply, "```") && !strings.Contains(original, "```") {
		_, reply, _ = strings.Cut(reply, "\n")
		reply, _, _ = strings.Cut(reply, "```")
	}
	if !strings.Contains(original, "passage>") {
		if _, inside, tagged := strings.Cut(reply, "<passage>"); tagged {
			reply = inside
		}
		reply, _, _ = strings.Cut(reply, "</passage>")
	}
	if reply = strings.TrimSpace(reply); norm.NFC.IsNormalString(original) {
		return norm.NFC.String(reply)
	}
	return reply
}

func announces(line string) bool {
	line = strings.ToLower(strings.Trim(line, "*# "))
	return strings.HasSuffix(line, ":") && len(line) < 200 && holdsAny(line, "rewrit", "revis", "passage", "version")
}

// check refuses a reply that has no passage in it.
func check(original, reply string) error {
	text := unwrap(original, reply)
	switch {
	case !hasWords(text) && (text == "" || hasWords(original)):
		return chat.ErrEmpty
	case declines(text) && !declines(original):
		return chat.ErrRefused
	}
	return nil
}

// declines recognises the usual English refusals, which come with no sign in the protocol.
func declines(text string) bool {
	opening := strings.ToLower(strings.ReplaceAll(chat.Head(text, 40), "’", "'"))
	return len(text) < 600 && strings.HasPrefix(opening, "i") && holdsAny(opening, "can't", "cannot", "unable to", "not able to") &&
		holdsAny(opening, "assist with", "help with that", "help with this", "this request", "that request", "your request", "rewrite th")
}

func holdsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
