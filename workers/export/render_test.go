package export

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/queue/tasks"
	"github.com/galley/galley/workers/export/edition"
	"github.com/galley/galley/workers/export/internal/sample"
)

func mustRender(t testing.TB, in Input) Output {
	t.Helper()
	out, err := Render(in)
	if err != nil {
		t.Fatalf("%s: %v", in.Target, err)
	}
	return out
}

func unzip(t testing.TB, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.File {
		entry, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(entry)
		if err != nil {
			t.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}

func checkXML(t testing.TB, data []byte) {
	t.Helper()
	for name, content := range unzip(t, data) {
		if !slices.Contains([]string{".xml", ".xhtml", ".opf", ".ncx", ".rels"}, path.Ext(name)) {
			continue
		}
		for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
	}
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	for _, target := range tasks.ExportTargets() {
		in := Input{Book: everyFeature(), Target: target, Review: true, Appendix: true, Modified: time.Unix(1_800_000_000, 0)}
		in.Findings = []manuscript.Finding{findingOn(in.Book, "sc_1", "officer’s", "clerk’s")}
		first, second := mustRender(t, in), mustRender(t, in)
		if !slices.EqualFunc(first.Files, second.Files, func(a, b File) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) }) {
			t.Errorf("%s differs", target)
		}
	}
}

func TestABookWithNoTextIsRefused(t *testing.T) {
	t.Parallel()
	for _, book := range []manuscript.Book{sample.Book(), sample.Book("One", "", "Two", " \n\n\u00a0\t")} {
		for _, target := range tasks.ExportTargets() {
			if _, err := Render(Input{Book: book, Target: target, Appendix: true}); !errors.Is(err, edition.ErrNoText) {
				t.Errorf("%s: got %v", target, err)
			}
		}
	}
}

func TestChapterFilesSortIntoReadingOrder(t *testing.T) {
	t.Parallel()
	book := sample.Novel(1, 12, 1)
	book.Parts = []manuscript.Part{{ID: "pt_1", Title: "The Ebb"}}
	book.Chapters[10].PartID, book.Chapters[11].PartID = "pt_1", "pt_1"
	files := mustRender(t, Input{Book: book, Target: "chapters"}).Files
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	var joined []byte
	for _, file := range files {
		joined = append(append(joined, '\n'), file.Data...)
	}
	if whole := string(mustRender(t, Input{Book: book, Target: "md"}).Files[0].Data); len(files) != 12 || !strings.HasSuffix(whole, "---\n"+string(joined)) {
		t.Errorf("%d files are not the book:\n%s", len(files), joined)
	}
}

func TestChoosingChapters(t *testing.T) {
	t.Parallel()
	for choices, want := range map[string]string{
		"2,1,2": "[ch_2 ch_3] 1", "3-": "[ch_4] 0", "prologue,ch_5": "[ch_1 ch_5] 0", "1-3": "[ch_2 ch_3 ch_4] 1",
		"0": "", "4": "", "2-1": "", "-2": "", "1-x": "", "epilogue": "", "99999999999999999999": "",
	} {
		book, err := choose(everyFeature(), strings.Split(choices, ","))
		var ids []string
		for _, scene := range book.Scenes {
			ids = slices.Compact(append(ids, scene.ChapterID))
		}
		if got := fmt.Sprint(ids, len(book.Parts)); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %s, %v", choices, got, err)
		}
	}
}

func TestNotesOnTheBookStayOutOfIt(t *testing.T) {
	t.Parallel()
	book := sample.Book("One", "She was was late.")
	finding := findingOn(book, "sc_1", "was was", "was")
	for _, target := range []string{"md", "epub", "pdf", "docx"} {
		book.Scenes[0].Title, book.Scenes[0].Meta, book.Lore = "", nil, nil
		clean := mustRender(t, Input{Book: book, Target: target}).Files[0].Data
		book.Scenes[0].Title, book.Scenes[0].Meta = "Secret", manuscript.Meta{"goal": "secret"}
		book.Lore = []manuscript.Lore{{ID: "a", Name: "Secret"}}
		in := Input{Book: book, Target: target, Findings: []manuscript.Finding{finding}, Review: target != "docx"}
		if !bytes.Equal(clean, mustRender(t, in).Files[0].Data) {
			t.Errorf("%s changes with findings, lore or a scene's notes", target)
		}
	}
	for _, appendix := range []bool{false, true} {
		var got struct{ Findings []manuscript.Finding }
		data := mustRender(t, Input{Book: book, Target: "json", Findings: []manuscript.Finding{finding}, Appendix: appendix}).Files[0].Data
		if err := json.Unmarshal(data, &got); err != nil || (len(got.Findings) == 1) != appendix {
			t.Errorf("JSON with appendix %t: %d findings, %v", appendix, len(got.Findings), err)
		}
	}
}

func TestAnyTextCanBeExported(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"word", "difficult", " ", " ", "\n", "\n\n", "\\\n", "> ", "*", "**", "\\", "[^a]", "[^b]", "\n\n[^a]: ", "\n[^b]:", "—", "-", "\u00ad",
		"\u00a0", "\u200b", "\u0301", "\t", "\r", "\x00", "\xff", "<&\"", "]]>", "%s", "שלום", "漢", "😀", "«", "?", ".",
	}
	random := rand.New(rand.NewPCG(5, 0))
	text := func() string {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for round := range 600 {
		book := sample.Book(text(), text(), "", "End.")
		book.Metadata.Title, book.Metadata.Author = text(), text()
		in := Input{Book: book, Target: "docx", Review: true, Appendix: true}
		source := []rune(book.Scenes[0].Text)
		for range 3 {
			start := random.IntN(len(source) + 1)
			end := min(start+random.IntN(12), len(source))
			in.Findings = append(in.Findings, manuscript.Finding{
				SceneID: "sc_1", Range: manuscript.Range{start, end}, Quote: string(source[start:end]), Message: text(), Replacement: new(text()),
			})
		}
		checkXML(t, mustRender(t, in).Files[0].Data)
		if round%40 == 0 { // The other formats take longer.
			in.Target = "zip"
			checkXML(t, []byte(unzip(t, mustRender(t, in).Files[0].Data)["book.epub"]))
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, target := range []string{"epub", "docx", "pdf"} {
		for _, chapters := range []int{40, 160} {
			in := Input{Book: sample.Novel(1, chapters, 60), Target: target}
			b.Run(fmt.Sprintf("%s/%d-chapters", target, chapters), func(b *testing.B) {
				for b.Loop() {
					mustRender(b, in)
				}
			})
		}
	}
}
