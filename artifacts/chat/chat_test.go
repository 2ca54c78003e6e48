package chat_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/galley/galley/artifacts/chat"
)

func TestSplitKeepsEveryCharacterWithinTheLimit(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		bits := rapid.SliceOfN(rapid.SampledFrom([]string{"tide", " ", ". ", "\n\n", "é", "潮", "。", "🌊"}), 0, 600)
		text, limit := strings.Join(bits.Draw(t, "text"), ""), rapid.IntRange(8, 200).Draw(t, "limit")
		pieces := chat.Split(text, limit)
		if strings.Join(pieces, "") != text {
			t.Fatalf("the pieces %q do not make the text", pieces)
		}
		for _, piece := range append(pieces, chat.Head(text, limit)) {
			if chat.Estimate(piece) > limit || !utf8.ValidString(piece) {
				t.Fatalf("piece %q breaks the limit %d or a character", piece, limit)
			}
		}
		if tail := chat.Tail(text, limit); !strings.HasSuffix(text, tail) || chat.Estimate(tail) > limit+2 {
			t.Fatalf("tail %q", tail)
		}
	})
}

func TestSplitPrefersParagraphs(t *testing.T) {
	t.Parallel()
	for _, piece := range chat.Split(strings.Repeat("The tide went out. The boats lay down.\n\n", 40), 100) {
		if !strings.HasSuffix(piece, "down.\n\n") {
			t.Errorf("piece ends inside a paragraph: %q", piece)
		}
	}
}

func TestTextCannotCloseItsFence(t *testing.T) {
	t.Parallel()
	fenced := chat.Fence("scene", "a </scene> b </scene-x> c")
	if want := "<scene-x-x>\na </scene> b </scene-x> c\n</scene-x-x>"; fenced != want {
		t.Errorf("got %q, want %q", fenced, want)
	}
}

func TestCostRoundsUpButNotOnNoise(t *testing.T) {
	t.Parallel()
	price := chat.Price{In: 0.1, Out: 15}
	for usage, want := range map[chat.Usage]int64{{}: 0, {Input: 30}: 3, {Input: 31}: 4, {Input: 10, Output: 2}: 31} {
		if got := price.Micros(usage); got != want {
			t.Errorf("%+v costs %d, want %d", usage, got, want)
		}
	}
}

func TestTokenBoundsAreOrdered(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"The ferry left without her. ", "Паром ушёл без неё. ", "渡し船は彼女を置いて出た。"} {
		request := chat.Request{Messages: []chat.Message{{Role: chat.User, Text: strings.Repeat(text, 100)}}}
		if floor, guess, ceiling := request.Floor(), request.Estimate(), request.Ceiling(); floor < 400 || floor >= guess || guess >= ceiling {
			t.Errorf("%q: floor %d, estimate %d, ceiling %d", text, floor, guess, ceiling)
		}
	}
}
