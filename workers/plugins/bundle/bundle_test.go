package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/integration/testbed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sealed() Files {
	files := Files{
		ManifestFile: []byte(`{"id": "acme.echo", "version": "1.0.0", "author": "Zoë <&>", "permissions": ["read:project"], "future": 1e3}`),
		"main.py":    []byte("def on_plan(ctx, payload): pass\n"), "lib/a b.py": {}, "lib-z.py": []byte("z"),
	}
	return must(files, files.Seal())
}

func (f Files) replacing(name, old, with string) Files {
	f = maps.Clone(f)
	f[name] = bytes.Replace(f[name], []byte(old), []byte(with), 1)
	return f
}

func TestChecksumIsThatOfSha256sum(t *testing.T) {
	t.Parallel()
	testbed.Tool(t, "sha256sum")
	files, folder := sealed(), t.TempDir()
	packed := must(files.Zip())
	if err := os.CopyFS(folder, must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", `find * -type f ! -path plugin.json -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum`)
	cmd.Dir = folder
	if got, want := files.Checksum(), "sha256:"+string(must(cmd.Output())[:64]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCanonicalForm(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`[1.50, 1E30, 2e-3, 1e-7, -0.0, 1e20, 10.0, null, true]`:    `[1.5,1e+30,0.002,1e-7,0,100000000000000000000,10,null,true]`,
		`"\u20ac\u000F\n\/<\u2028\"\\\u007f"`:                       "\"€\\u000f\\n/<\u2028\\\"\\\\\x7f\"",
		`{"\ufb33": 1, "\ud83d\ude00": 2, "a": {"z": [], "b": {}}}`: "{\"a\":{\"b\":{},\"z\":[]},\"😀\":2,\"\ufb33\":1}",
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil || string(canonical(nil, value)) != want {
			t.Errorf("%s: got %s (%v), want %s", text, canonical(nil, value), err, want)
		}
	}
}

func TestSignaturesOfRealGPG(t *testing.T) {
	t.Parallel()
	home := must(os.MkdirTemp("", "gpg")) // Short, for the agent's socket.
	gpg := func(args ...string) []byte {
		return must(exec.Command(testbed.Tool(t, "gpg"), append([]string{"--homedir", home, "--batch", "--passphrase", ""}, args...)...).Output())
	}
	t.Cleanup(func() {
		_ = exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()
		os.RemoveAll(home)
	})
	gpg("--quick-generate-key", "acme@example.com", "ed25519")
	gpg("--quick-generate-key", "other@example.com", "rsa2048")
	signed := sealed()
	if err := signed.Sign(GPG(t.Context(), "acme@example.com", "--homedir", home)); err != nil {
		t.Fatal(err)
	}
	twice := maps.Clone(signed)
	if err := twice.Sign(GPG(t.Context(), "other@example.com", "--homedir", home)); err != nil {
		t.Fatal(err)
	}
	acme, other := gpg("--armor", "--export", "acme@"), gpg("--armor", "--export", "other@")
	recoded := signed.replacing("main.py", "pass", "exit")
	for name, c := range map[string]struct {
		files   Files
		keyring []byte
		want    string
	}{
		"armoured keys":        {signed, slices.Concat(other, acme), "acme@example.com"},
		"binary keys":          {signed, gpg("--export"), "acme@example.com"},
		"the second signature": {twice, other, "other@example.com"},
		"another layout":       {signed.replacing(ManifestFile, `1e3`, "\n1000.0"), acme, "acme@example.com"},
		"a wrong key":          {signed, other, "a key that is not in the keyring"},
		"altered permissions":  {signed.replacing(ManifestFile, "read:project", "call:model"), acme, "the signature does not match"},
		"altered code":         {recoded, acme, "the checksum does not match"},
		"and its checksum":     {recoded.replacing(ManifestFile, signed.Checksum(), recoded.Checksum()), acme, "the signature does not match"},
		"a torn signature":     {signed.replacing(ManifestFile, "BEGIN", "BEGUN"), acme, "the signature is not valid"},
		"a bad keyring":        {signed, []byte("keys"), "the keyring cannot be read"},
	} {
		contents, err := Open(Input{Zip: must(c.files.Zip()), Keyring: c.keyring})
		if refused := !strings.Contains(c.want, "@"); refused != (err != nil) || refused && !strings.Contains(err.Error(), c.want) || !refused && !strings.HasSuffix(contents.Signer, c.want) {
			t.Errorf("%s: got %q, %v; want %s", name, contents.Signer, err, c.want)
		}
	}
	isSigned := func(f Files) bool { return bytes.Contains(must(f, f.Seal())[ManifestFile], []byte("signatures")) }
	if isSigned(recoded) || !isSigned(signed) {
		t.Errorf("sealing must drop the signatures of changed code alone:\n%s", recoded[ManifestFile])
	}
}

func TestBadBundlesAreRefusedByName(t *testing.T) {
	t.Parallel()
	with := func(name string, content []byte) Files {
		files := sealed()
		files[name] = content
		_ = files.Seal()
		return files
	}
	manifest := func(more string) Files {
		return with(ManifestFile, []byte(`{"id": "a", "version": "1", `+more+`}`))
	}
	for want, files := range map[string]Files{
		"no plugin.json":             {"main.py": {}},
		"plugin.json, line 2":        with(ManifestFile, []byte("{\n,}")),
		"must be a JSON object":      with(ManifestFile, []byte("null")),
		"hooks cannot be that":       manifest(`"hooks": "on_plan"`),
		"the plugin id":              manifest(`"id": "../a"`),
		"needs api_version 2":        manifest(`"api_version": 2`),
		"inside the plugin's folder": manifest(`"entrypoint": "../main.py"`),
		"absent.py is not among":     manifest(`"entrypoint": "absent.py"`),
		`no permission "read:mail"`:  manifest(`"permissions": ["read:mail"]`),
		"http or https":              manifest(`"homepage": "javascript:x"`),
		"belongs to the service":     manifest(`"hooks": ["on_export"], "services": ["critique"]`),
		"is not a number":            manifest(`"settings": {"n": {"type": "number", "default": "1"}}`),
		"needs a description":        manifest(`"tools": [{"name": "count"}]`),
		"has no checksum":            sealed().replacing(ManifestFile, "checksum", "sum"),
		"is not a plain one":         with("../up.py", nil),
		"both a file and a folder":   with("lib", []byte("x")),
		"come to over 32 MiB":        with("zeros", make([]byte, MaxBytes)),
		"not a pure-Python wheel":    with("wheels/a-1-cp311-cp311-linux_x86_64.whl", nil),
		"any.whl: the path":          with("wheels/a-1-py3-none-any.whl", must(Files{"/abs.py": nil}.Zip())),
	} {
		if _, err := Open(Input{Zip: must(files.Zip())}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Open(Input{Zip: must(sealed().Zip())[:99]}); err == nil || !strings.Contains(err.Error(), "not a whole ZIP") {
		t.Errorf("got %v", err)
	}
}

func TestAZippedFolderOpensWithItsWheels(t *testing.T) {
	t.Parallel()
	files := sealed()
	files["wheels/a-1-py3-none-any.whl"] = must(Files{"a/__init__.py": nil, "a-1.data/purelib/b.py": nil}.Zip())
	must(files, files.Seal())
	nested := Files{"__MACOSX/._echo": nil, "echo/__pycache__/main.pyc": nil}
	for name, content := range files {
		nested["echo/"+name] = content
	}
	contents := must(Open(Input{Zip: must(nested.Zip())}))
	if got := slices.Sorted(maps.Keys(contents.Packages)); !slices.Equal(got, []string{"a/__init__.py", "b.py"}) || len(contents.Code) != 4 {
		t.Errorf("got packages %v and %d files", got, len(contents.Code))
	}
}

func TestAFolderIsReadWithoutLitterOrLinks(t *testing.T) {
	t.Parallel()
	folder := fstest.MapFS{ManifestFile: {}, ".env": {}, ".git/config": {}, ".venv/python": {Mode: fs.ModeSymlink}, ".words": {}}
	if got := slices.Sorted(maps.Keys(must(ReadFolder(folder)))); !slices.Equal(got, []string{".words", ManifestFile}) {
		t.Errorf("got %v", got)
	}
	folder["link"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(".env")}
	if _, err := ReadFolder(folder); err == nil || !strings.Contains(err.Error(), "link is a link") {
		t.Errorf("got %v", err)
	}
}
