package reader_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/integration/scripted"
	"github.com/galley/galley/workers/critique/reader"
)

type remark map[string]any

func says(remarks ...remark) scripted.Reply {
	encoded, _ := json.Marshal(map[string]any{"findings": append([]remark{}, remarks...)})
	return scripted.Reply{Text: "```json\n" + string(encoded) + "\n```"}
}

func on(quote string) remark { return remark{"question": "pacing", "quote": quote, "message": "Slow."} }

func calls(name, arguments string) scripted.Reply {
	return scripted.Reply{Calls: []chat.Call{{ID: "c", Name: name, Arguments: []byte(arguments)}}}
}

// last is the input for the last of 30 chapters, which has the given text.
func last(text string) reader.Input {
	book := &manuscript.Book{Lore: []manuscript.Lore{{Name: "Mira Holt", Type: "character", Traits: manuscript.Traits{"hand": "left"}}}}
	for i := 1; i <= 30; i++ {
		book.Chapters = append(book.Chapters, manuscript.Chapter{ID: fmt.Sprint("ch", i), Title: fmt.Sprint("Chapter ", i)})
		book.Scenes = append(book.Scenes, manuscript.Scene{ID: fmt.Sprint("sc", i), ChapterID: fmt.Sprint("ch", i), Text: "Mira walked on.\n\nThe admiral shut his eyes."})
	}
	book.Scenes[1].Text = "Rain fell on the café.\n\nMira’s eyes were *grey* as slate."
	book.Scenes[29].Text = text
	load := func() (*manuscript.Book, error) { return book, nil }
	return reader.Input{Scene: book.Scenes[29], Book: load, Tools: reader.BookTools(load, "sc30")}
}

func TestAContradictionAcrossTheBookQuotesBothPlaces(t *testing.T) {
	t.Parallel()
	for _, api := range scripted.APIs() {
		server := scripted.Start(t, func(r scripted.Request) scripted.Reply {
			switch {
			case r.Has("Rain fell") && r.Has("hand: left"):
				return says(remark{"question": "continuity", "quote": "her brown eyes", "message": "They were grey.", "other_quote": "Mira's eyes were grey as slate."})
			case r.Has("Rain fell"):
				return calls("read_lore", `{"name":"mira"}`)
			case r.Has("\n[sc2, Chapter 2] Mira’s eyes"):
				return calls("read_scene", `{"scene_id":"sc2"}`)
			}
			return calls("search_manuscript", `{"query":"Mira's eyes"}`)
		})
		input, invoked := last("Mira raised her brown eyes."), ""
		input.Invoked = func(_ context.Context, tool reader.Tool) { invoked += tool.Name + " " }
		result, err := reader.Read(t.Context(), server.Model(api, 8192), input)
		if len(result.Findings) != 1 || invoked != "search_manuscript read_scene read_lore " {
			t.Fatalf("%s: %+v, %v, after %s", api, result, err, invoked)
		}
		got := result.Findings[0]
		if other := got.Related[0]; got.Range != (manuscript.Range{12, 26}) || got.Category != manuscript.Continuity || got.Model != "quill" || got.Fingerprint == "" ||
			other.SceneID != "sc2" || other.Quote != "Mira’s eyes were *grey* as slate" || other.Range != (manuscript.Range{24, 56}) {
			t.Errorf("%s: %+v", api, got)
		}
	}
}

func TestAFindingMustQuoteWhatIsThere(t *testing.T) {
	t.Parallel()
	const text = "Zoë waited—and *waited*…\n\n“Don’t go,” she said. 潮が満ちた。"
	for quote, want := range map[string]string{
		"Zoë waited": "Zoë waited", `"zoë waited--and waited..."`: "Zoë waited—and *waited", `waited... "Don't go," she`: "waited*…\n\n“Don’t go,” she", "満ち": "満ち",
		"Zoë lingered": "", "wait": "", "": "", "—": "", "Mira walked on.": "",
	} {
		result, err := reader.Read(t.Context(), scripted.Start(t, scripted.InTurn(says(on(quote)))).Model("", 8192), last(text))
		got := ""
		for _, finding := range result.Findings {
			got, _ = manuscript.PositionsIn(text).Quote(finding.Range)
		}
		if err != nil || got != want || result.Dropped+len(result.Findings) != 1 {
			t.Errorf("%q: %+v, %v", quote, result, err)
		}
	}
	invented, fromLore := on("she said"), on("Don’t go")
	invented["other_quote"], fromLore["other_quote"] = "She never spoke.", "hand: left"
	reply := says(invented, fromLore, fromLore, remark{"question": "spelling", "quote": "Zoë", "message": "?"}, remark{"quote": 7})
	if result, _ := reader.Read(t.Context(), scripted.Start(t, scripted.InTurn(reply)).Model("", 8192), last(text)); result.Dropped != 3 || len(result.Findings) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestALongSceneIsReadWhole(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 600 {
		fmt.Fprintf(&text, "Née mark%d went down to the sea and came back at dusk.\n\n", i)
	}
	for name, refusal := range map[string]*scripted.Reply{
		"fits":   nil,
		"cut":    {Text: `{"findings":[]}`, Usage: chat.Usage{Input: 600, Output: 4}},
		"error":  {Status: 400, Raw: "exceed_context_size_error"},
		"silent": {},
	} {
		server := scripted.Start(t, func(r scripted.Request) scripted.Reply {
			if refusal != nil && len(r.Fenced("passage")) > 7500 {
				return *refusal
			}
			if strings.Contains(r.Fenced("passage"), "mark599") {
				return says(on("mark599"))
			}
			return says()
		})
		result, err := reader.Read(t.Context(), server.Model("", 8192), last(text.String()))
		var read strings.Builder
		for _, request := range server.Requests() {
			if passage := request.Fenced("passage"); refusal == nil || len(passage) <= 7500 {
				read.WriteString(passage)
			}
		}
		if read.String() != text.String() || len(result.Findings) != 1 || result.Findings[0].Line != 1199 || result.Findings[0].Column != 5 {
			t.Errorf("%s: read %d bytes of %d: %+v, %v", name, read.Len(), text.Len(), result, err)
		}
	}
}

func TestNoAnswerIsNeverNoFindings(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]error{"": chat.ErrEmpty, "Looks fine!": chat.ErrMalformed, "{}": chat.ErrMalformed, `{"findings":null}`: chat.ErrMalformed} {
		model := scripted.Start(t, scripted.InTurn(scripted.Reply{Text: text})).Model("", 8192)
		if _, err := reader.Read(t.Context(), model, last("It rained.")); !errors.Is(err, want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestTheLoopIsBoundedAndRunsOnlyItsTools(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		reply           scripted.Reply
		requests, tools int
		shown           string
	}{
		"endless":       {calls("read_scene", `{"scene_id":"sc2"}`), 6, 5, "Rain fell"},
		"not permitted": {calls("write_scene", `{}`), 6, 0, "no tool"},
		"bad arguments": {calls("read_scene", `{"scene_id":2}`), 6, 5, "do not fit"},
		"no such scene": {calls("read_scene", `{"scene_id":"x"}`), 6, 5, "no scene"},
		"no tools":      {scripted.Reply{Status: 400, Raw: "does not support tools"}, 2, 0, ""},
		"rambling":      {scripted.Reply{Text: "And then", CutOff: true}, 2, 0, ""},
		"prose":         {scripted.Reply{Text: "Let me think."}, 2, 0, ""},
	} {
		server := scripted.Start(t, func(r scripted.Request) scripted.Reply {
			if r.Body["tools"] != nil {
				return test.reply
			}
			return says(on("rained"))
		})
		result, err := reader.Read(t.Context(), server.Model("", 8192), last("It rained."))
		sent := server.Requests()
		if final := sent[len(sent)-1]; len(result.Findings) != 1 || len(sent) != test.requests || result.ToolCalls != test.tools ||
			!strings.Contains(final.Fenced("looked_up"), test.shown) || final.Body["response_format"] == nil {
			t.Errorf("%s: %+v, %v after %d requests", name, result, err, len(sent))
		}
	}
}
