package edition_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/export/edition"
	"github.com/galley/galley/workers/export/internal/sample"
)

func prepare(t *testing.T, book manuscript.Book) *edition.Edition {
	t.Helper()
	e, err := edition.New(book, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestHeading(t *testing.T) {
	t.Parallel()
	for title, number := range map[string]string{
		"Chapter I: Mr. Sherlock Holmes": "Chapter I",
		"12. The Ferry":                  "12",
		"Part Two — The Ebb":             "Part Two",
		"Mr. Sherlock Holmes":            "",
		"Note: a warning":                "",
		"Chapter 3":                      "",
		"Chapter 1 Mr. Oru Arrives":      "",
	} {
		got := edition.Division{Title: title}.Heading()
		if whole := strings.TrimSpace(got.Number + got.Joint + " " + got.Name); got.Number != number || whole != title {
			t.Errorf("%q: got %+v", title, got)
		}
	}
}

func TestSubmissionDetails(t *testing.T) {
	t.Parallel()
	for author, want := range map[string]string{
		"Ines Oru": "Oru / ", "Ines van der Berg": "van der Berg / ", "Tam Oru Jr.": "Oru / ", "Oru, Ines": "Oru / ", "": "",
	} {
		book := sample.Book("One", "Text.")
		book.Metadata.Author = author
		if got := prepare(t, book).Slug(); got != want+"The Estuary / " {
			t.Errorf("%q: got %q", author, got)
		}
	}
	for words, want := range map[int]string{7: "7", 3_449: "3,400", 19_148: "19,000", 121_905: "122,000"} {
		if got := prepare(t, sample.Book("One", strings.Repeat("so ", words))).RoundedLength(); got != "about "+want+" words" {
			t.Errorf("%d: got %q", words, got)
		}
	}
}

func TestNotesAreNumberedAsTheReaderMeetsThem(t *testing.T) {
	t.Parallel()
	e := prepare(t, sample.Book("One", "A[^b] c[^a] d[^b]\n\n[^a]: A\n\n[^lost]: L\n\n[^b]: B[^inner]\n\n[^inner]: I[^b]"))
	var got []string
	for _, note := range edition.NotesOf(e.Divisions[0].Scenes[0], 10).All {
		got = append(got, fmt.Sprint(note.Number, note.Label))
	}
	if want := "11b 12inner 13a 14lost"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestWhatCannotBePrintedIsReported(t *testing.T) {
	t.Parallel()
	book := sample.Book("One\x00", "Bell\x07and\x0cfeed.")
	book.Metadata.Language = "British English"
	e := prepare(t, book)
	if got := e.Divisions[0].Scenes[0].Plain(); got != "Bell and feed." || e.Language != "en" {
		t.Errorf("got %q in %q", got, e.Language)
	}
	if got := fmt.Sprint(e.Notices); !strings.Contains(got, "unknown_language") || !strings.Contains(got, "became spaces: 3.") {
		t.Errorf("got %s", got)
	}
}
