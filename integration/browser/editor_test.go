package browser_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/galley/galley/integration/browser"
)

func (p tab) paste(plain, html string) {
	p.run(`const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", ` + browser.Literal(plain) + `);
		clipboardData.setData("text/html", ` + browser.Literal(html) + `);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }))`)
}

func (p tab) compose(text string) {
	browser.Command(p.Tab, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1})
}

func TestEditing(t *testing.T) {
	d := newDesk(t)
	d.book(twoParagraphs)
	page := d.write()
	begin := func(what, text string) {
		t.Log(what)
		page.See(".saved[data-state=saved]", "")
		d.save("sc_0001", text)
		page.shows(text)
	}

	begin("white space and markup that nobody touches stay as they are", "\n\n\n  Odd\ttext \\* here  \nand\r\nthere\u00a0[^1]\n\n\n\n> Quoted\n")
	page.cursorAfter("Odd")
	page.Type("er  ")
	page.saved("\n\n\n  Odder  \ttext \\* here  \nand\r\nthere\u00a0[^1]\n\n\n\n> Quoted\n")

	begin("paragraphs, emphasis, undo and redo", "She was *never once* late.")
	page.cursorAfter("never")
	page.Type(kb.Enter)
	page.shows("She was *never*\n\n*once* late.")
	page.choose("late")
	page.Type("b", chromedp.ModifierCtrl)
	page.See(".editor .bold", "late")
	page.Type("zz", chromedp.ModifierCtrl)
	page.shows("She was *never once* late.")
	page.Type("yy", chromedp.ModifierCtrl)
	page.saved("She was *never*\n\n*once* **late**.")

	begin("quotation marks curl", "“Go,” she said.")
	page.cursorAfter("said.")
	page.Type(` "It's late."`)
	page.saved("“Go,” she said. “It’s late.”")

	begin("an input method, while a change arrives from elsewhere", "First.\n\nSecond.")
	page.cursorAfter("Second.")
	page.compose("に")
	d.save("sc_0001", "First of all.\n\nSecond.")
	page.compose("にほん")
	browser.Command(page.Tab, input.InsertText, input.InsertTextParams{Text: "日本"})
	page.saved("First of all.\n\nSecond.日本")

	begin("pasting from a word processor and from plain text", "Start.")
	page.cursorAfter("Start.")
	page.paste(" She was never late.\r\nEver.", `<style>p{color:red}</style><p style="margin:0">&nbsp;She was<span style="font-style: italic"> never </span>late.</p><p>Ever.<img src="http://example.invalid/x"></p>`)
	page.paste(" One\nTwo", "")
	page.saved("Start.\u00a0She was *never* late.\n\nEver. One\n\nTwo")

	begin("cutting everything, and pasting it back", "A *b*\\\nc.\n\nD.")
	page.Type("ax", chromedp.ModifierCtrl)
	page.saved("")
	page.Type("v", chromedp.ModifierCtrl)
	page.saved("A *b*\\\nc.\n\nD.")
}

// The model is a list of characters, in which a paragraph break is one.
func TestRandomTypingMatchesAModel(t *testing.T) {
	d := newDesk(t)
	const start = "Ab *cd* the the 🦑 ef\n\ngh"
	d.book("# One\n\n" + start + "\n")
	page := d.write()
	random := rand.New(rand.NewPCG(1, 2))
	model, cursor := []rune(strings.ReplaceAll(start, "\n\n", "¶")), 0
	text := func() string { return strings.ReplaceAll(string(model), "¶", "\n\n") }
	keys := []string{"x", "é", " ", "*", kb.Enter, kb.Backspace, kb.Backspace, kb.Delete, kb.ArrowLeft, kb.ArrowRight, kb.ArrowRight, kb.ArrowRight}
	const steps = 200
	for step := range steps {
		switch key := keys[random.IntN(len(keys))]; key {
		case kb.ArrowLeft, kb.ArrowRight:
			cursor = min(max(cursor+map[string]int{kb.ArrowLeft: -1, kb.ArrowRight: 1}[key], 0), len(model))
			page.Type(key)
		case kb.Backspace, kb.Delete:
			if at := cursor + map[string]int{kb.Backspace: -1}[key]; at >= 0 && at < len(model) {
				model, cursor = slices.Delete(model, at, at+1), at
			}
			page.Type(key)
		case kb.Enter: // Beside a space or within emphasis, Enter does more than this model knows.
			paragraphStart := strings.LastIndex(string(model[:cursor]), "¶") + 1
			if !strings.Contains(string(model[:cursor])[paragraphStart:], "*") && !slices.Contains(model[max(cursor-1, 0):min(cursor+1, len(model))], ' ') {
				model, cursor = slices.Insert(model, cursor, '¶'), cursor+1
				page.Type(key)
			}
		default:
			model, cursor = slices.Insert(model, cursor, []rune(key)...), cursor+1
			page.Type(key)
		}
		if got := browser.Eval[string](page.Tab, editorText); got != text() {
			t.Fatalf("after step %d the editor has %q, want %q", step, got, text())
		}
	}
	page.saved(text())
	page.Type(strings.Repeat("z", steps), chromedp.ModifierCtrl)
	page.saved(start)
}
