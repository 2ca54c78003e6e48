package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is a plugin's own virtualenv, with its code inside. A call can read its
// Env and no other, and cannot write to it.
type Env struct {
	root    string
	version string // as in "3.11"
}

func (e Env) code() string { return filepath.Join(e.root, "code") + string(filepath.Separator) }

func (e Env) packages() string {
	return filepath.Join(e.root, "lib", "python"+e.version, "site-packages")
}

// Files maps slash-separated paths to their content.
type Files = map[string][]byte

// Provision returns the Env that a cache folder keeps under a name, and builds it
// from what load returns if it is not there. The name must identify that content.
// Processes may share a cache. An empty one lasts as long as the sandbox.
func (s *Sandbox) Provision(ctx context.Context, cache, name string, load func() (code, packages Files, err error)) (Env, error) {
	from, err := s.enter(ctx)
	if err != nil {
		return Env{}, err
	}
	defer s.chores.Done()
	folder, err := filepath.Abs(filepath.Join(cmp.Or(cache, from.folder), name))
	if err != nil {
		return Env{}, err
	}
	env := Env{root: filepath.Join(folder, "python"+from.version), version: from.version}
	if _, err := os.Stat(env.root); err == nil {
		return env, nil
	}
	code, packages, err := load()
	if err != nil {
		return Env{}, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return Env{}, err
	}
	draft := env
	if draft.root, err = os.MkdirTemp(folder, "draft-"); err != nil {
		return Env{}, err
	}
	defer os.RemoveAll(draft.root)
	config := fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\n", filepath.Dir(from.report.Interpreter), from.report.Version)
	if err := errors.Join(writeFiles(draft.root, Files{"pyvenv.cfg": []byte(config)}), writeFiles(draft.code(), code), writeFiles(draft.packages(), packages)); err != nil {
		return Env{}, err
	}
	if _, err := s.perform(ctx, methodCompile, Call{Env: draft}); err != nil {
		return Env{}, err
	}
	if err := os.Rename(draft.root, env.root); err != nil && !errors.Is(err, fs.ErrExist) {
		return Env{}, err
	}
	return env, nil
}

func writeFiles(folder string, files Files) error {
	for name, content := range files {
		local, err := filepath.Localize(name)
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		path := filepath.Join(folder, local)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o400); err != nil {
			return err
		}
	}
	return nil
}

// Describe names an exception and its place in words that are safe to log: a
// class that Python or the SDK defines, and a file that is the plugin's own.
func (e Env) Describe(raised *Exception) string {
	const classes = "ArithmeticError AssertionError AttributeError FileExistsError FileNotFoundError ForbiddenError GalleyError " +
		"ImportError IndentationError IndexError KeyError LookupError ModuleNotFoundError NameError NotImplementedError OSError " +
		"OverflowError PermissionError RecursionError RuntimeError StopIteration SyntaxError SystemExit TimeoutError TypeError " +
		"UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError"
	described := "an exception"
	if slices.Contains(strings.Fields(classes), raised.Type) {
		described = raised.Type
	}
	if info, err := fs.Stat(os.DirFS(e.code()), raised.File); err == nil && !info.IsDir() && raised.Line > 0 && int64(raised.Line) <= info.Size() {
		described += fmt.Sprintf(" at %s:%d", raised.File, raised.Line)
	}
	return described
}
