package integration

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/queue/tasks"
	"github.com/galley/galley/workers/ingest"
)

func TestImportOfAFolderThroughTheCommand(t *testing.T) {
	t.Parallel()
	s := serve(t)
	u := s.user()
	u.write("salt/Chapter 10/a.md", "Last.")
	u.write("salt/Chapter 2/b.md", "---\npov: Mira\nword_target: 900\n---\nShe was _never_ late.")
	u.write("salt/map.png", "not read")
	u.write("salt/.git/HEAD.md", "hidden")

	got := u.try("import", "salt", "--project", "salt")
	if !strings.Contains(got.stdout, "2 chapters, 2 scenes, 5 words") || !strings.Contains(got.stderr, "Left out 1 file: map.png.") {
		t.Fatalf("got %+v", got)
	}
	if scene := s.scene("salt", "sc_0001"); scene.Text != "She was *never* late." || scene.Meta.Int("word_target") != 900 {
		t.Errorf("got %+v", scene)
	}

	must(t, os.Symlink(filepath.Join("..", u.write("diary.md", "Private.")), filepath.Join(u.home, "salt", "link.md")))
	u.refused(2, "escapes", "import", "salt", "--project", "salt")
}

func TestARefusedImportChangesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	if imported := s.book("salt", "For Bo.\n\n# One\n\nMira woke."); imported.Chapters != 1 || imported.Words != 4 {
		t.Errorf("got %+v", imported)
	}
	for name, c := range map[string]struct{ file, cause string }{
		"a.pdf":  {"%PDF-1.7", "as .docx"},
		"a.docx": {"PK\x03\x04 cut", "corrupt"},
		"a.md":   {"\x00\x01\x02\x00\x00\x00", "binary"},
	} {
		job := s.job(client.Request{Path: client.Project("salt", "imports"), Query: url.Values{"filename": {name}}, Body: []byte(c.file)})
		wantFault(t, job.Decode(new(tasks.Imported)), fault.Validation, c.cause)
	}
	if text := s.scene("salt", "sc_0002").Text; text != "Mira woke." {
		t.Errorf("the scene is now %q", text)
	}

	u := s.user()
	u.refused(2, "no such file", "import", "gone.md")
	u.refused(2, "empty", "import", u.write("empty.md", ""), "--project", "new")
	wantFault(t, s.Get(t.Context(), client.Project("new"), nil), fault.NotFound, "new")
	must(t, os.Truncate(filepath.Join(u.home, "empty.md"), 1<<30))
	u.refused(2, "limit of 64 MiB", "import", "empty.md")
}

func TestFilesMadeByPandocAndLibreOffice(t *testing.T) {
	t.Parallel()
	pandoc, soffice := testbed.Tool(t, "pandoc"), testbed.Tool(t, "soffice")
	u := newUser(t)
	markdown := generatedBook(1, 3, 90) + "\nShe read it **twice**:[^1]\n\n> Row on,\\\n> *row* on.\n\n[^1]: A *short* note.\n"
	u.write("book.md", markdown)
	for _, command := range [][]string{
		{pandoc, "book.md", "--toc", "-o", "pandoc.docx"},
		{pandoc, "book.md", "--toc", "-o", "pandoc.epub"},
		{pandoc, "book.md", "-o", "libre.odt"},
		{soffice, "--headless", "--convert-to", "docx", "libre.odt"},
	} {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir, cmd.Env = u.home, u.env
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, bytes.TrimSpace(output))
		}
	}
	read := func(name string) manuscript.Book {
		out, err := ingest.Read(ingest.Input{Filename: name, Data: []byte(u.read(name))})
		must(t, err)
		out.Book.Metadata.Language, out.Book.Metadata.Identifier = "", "" // The tools supply these.
		return out.Book
	}
	for _, name := range []string{"pandoc.docx", "pandoc.epub", "libre.docx"} {
		if diff := cmp.Diff(read("book.md"), read(name)); diff != "" {
			t.Errorf("%s (-Markdown +converted):\n%s", name, diff)
		}
	}
}
