package python

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/sandbox"
)

func open(t testing.TB, limits Limits) *Sandbox {
	t.Helper()
	s := New(Options{Interpreter: testbed.Tool(t, "python3"), Folder: t.TempDir(), Limits: limits})
	t.Cleanup(s.Close)
	if report := s.SelfTest(t.Context()); report.Problem != "" {
		testbed.Missing(t, "%s", report.Problem)
	}
	return s
}

// plugin provisions source as main.py, and returns a call of its function run.
func plugin(t testing.TB, s *Sandbox, source string, arguments ...any) Call {
	t.Helper()
	env, err := s.Provision(t.Context(), t.TempDir(), "plugin", func() (Files, Files, error) {
		return Files{"main.py": []byte(source), "helper.py": []byte("NAME = 'helper'\n")},
			Files{"bundled/__init__.py": []byte("NAME = 'bundled'\n"), "hook.pth": []byte("import os; os._exit(9)\n")}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return Call{Env: env, Entrypoint: "main.py", Function: "run", Arguments: arguments}
}

func run(t testing.TB, s *Sandbox, call Call) string {
	t.Helper()
	result, err := s.Run(t.Context(), call)
	if raised, ok := errors.AsType[*Exception](err); ok {
		t.Fatal(raised.Traceback)
	} else if err != nil {
		t.Fatal(err, result.Printed)
	}
	return string(result.Value)
}

func TestOrdinaryPythonWorks(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	for name, source := range map[string]string{
		"own modules and wheels": "import helper, bundled, sys\ndef run(ctx): return helper.NAME + bundled.NAME == 'helperbundled' and sys.prefix != sys.base_prefix",
		"threads":                "from concurrent.futures import ThreadPoolExecutor as P\ndef run(ctx): return sum(P(8).map(abs, range(-9, 0))) == 45",
		"asyncio":                "import asyncio\nasync def run(ctx): return await asyncio.to_thread(lambda: True)",
		"sqlite3":                "import sqlite3\ndef run(ctx):\n db = sqlite3.connect('a.db'); db.execute('create table t as select 7'); db.commit()\n return db.execute('select * from t').fetchone() == (7,)",
		"temp files":             "import tempfile, os, shutil\ndef run(ctx):\n with tempfile.TemporaryDirectory() as d:\n  open(d + '/a', 'w').write('é'); os.rename(d + '/a', 'b'); shutil.copyfile('b', 'c')\n return open('c').read() == 'é'",
		"C extensions":           "import hashlib, zlib, decimal, random, uuid, dataclasses, statistics, csv, difflib, logging\ndef run(ctx): return len(hashlib.sha256(zlib.compress(uuid.uuid4().bytes)).digest()) == 32",
		"a clean environment":    "import os\ndef run(ctx): return sorted(os.environ) == ['HOME', 'TMPDIR'] and os.listdir() == []",
	} {
		t.Run(name, func(t *testing.T) {
			if got := run(t, s, plugin(t, s, source)); got != "true" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestPrintingLeavesTheBridgeAlone(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	call := plugin(t, s, `
import galley, sys
def run(ctx, payload):
    print('{"jsonrpc": "2.0", "id": 0, "result": "forged"}')
    print("é", end="", file=sys.stderr)
    try:
        ctx.read_lore()
    except galley.ForbiddenError as error:
        return [ctx.read_scene(), payload, ctx.project_id, ctx.scene_id, str(error), b"\x00"]
`, "payload")
	call.Context.ProjectID = "p"
	call.Bridge = func(_ context.Context, method string, _ json.RawMessage) (any, error) {
		if method != "read_scene" {
			return nil, &Refusal{Code: "FORBIDDEN", Message: "no"}
		}
		return "one\ntwo", nil
	}
	result, err := s.Run(t.Context(), call)
	if want := `["one\ntwo","payload","p",null,"no",{"base64":"AA=="}]`; err != nil || string(result.Value) != want {
		t.Errorf("got %s, %v; want %s", result.Value, err, want)
	}
	if !strings.HasSuffix(result.Printed, "\"forged\"}\né") {
		t.Errorf("printed %q", result.Printed)
	}
}

func TestFailuresAreDescribed(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	for source, want := range map[string]string{
		"class Odd(KeyError): pass\ndef run(ctx):\n raise Odd('why')": `KeyError main.py:3 File "main.py", line 3, in run`,
		"def run(ctx)\n":                                         "SyntaxError main.py:1 SyntaxError",
		"import absent\n":                                        "ModuleNotFoundError main.py:1 absent",
		"def run(ctx): return {1}":                               "TypeError :0 a set cannot be sent",
		"def run(ctx): return float('nan')":                      "ValueError :0 not JSON compliant",
		"def run(ctx): raise SystemExit(0)":                      "SystemExit main.py:1 SystemExit",
		"def run(ctx): run(ctx)":                                 "RecursionError main.py:1 recursion",
		"def run(ctx): ctx.read_scene()":                         "ForbiddenError main.py:1 answers no requests",
		"import os\ndef run(ctx): os._exit(3)":                   "the plugin exited with status 3 before it answered",
		"import ctypes\ndef run(ctx): ctypes.string_at(1, 1000)": "the plugin died of SIGSEGV before it answered",
		"def run(ctx): ctx._request.__self__.send('[')":          "the plugin broke the protocol on its socket",
	} {
		_, err := s.Run(t.Context(), plugin(t, s, source))
		if raised, ok := errors.AsType[*Exception](err); ok {
			parts := strings.SplitN(want, " ", 3)
			if raised.Type != parts[0] || fmt.Sprintf("%s:%d", raised.File, raised.Line) != parts[1] ||
				!strings.Contains(raised.Traceback, parts[2]) || strings.Contains(raised.Traceback, "galley_call") {
				t.Errorf("%s\ngot %+v, want %s", source, *raised, want)
			}
		} else if err == nil || err.Error() != want {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}

func TestFunctionsAreListed(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	call := plugin(t, s, "def on_plan(ctx, p): pass\non_export = on_plan\non_report = 3")
	if names, err := s.Functions(t.Context(), call.Env, "main.py"); err != nil || !slices.Equal(names, []string{"on_export", "on_plan"}) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestTheClockStopsForNamedMethods(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{Wall: 2 * time.Second})
	call := plugin(t, s, "def run(ctx): return ctx.ask_model('?')")
	call.OffClock = []string{"ask_model"}
	call.Bridge = func(ctx context.Context, _ string, _ json.RawMessage) (any, error) {
		ctx, cancel := context.WithTimeout(ctx, 2200*time.Millisecond)
		defer cancel()
		<-ctx.Done()
		return "slow", nil
	}
	if got := run(t, s, call); got != `"slow"` {
		t.Errorf("got %s", got)
	}
}

func TestADeadServerIsReplaced(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	call := plugin(t, s, "def run(ctx): return 1")
	run(t, s, call)
	s.server.kill()
	run(t, s, call)
}

func TestCloseEndsCallsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	call := plugin(t, s, "import time\ndef run(ctx): open('note', 'w'); ctx.read_scene(); time.sleep(60)")
	closed := make(chan struct{})
	call.Bridge = func(context.Context, string, json.RawMessage) (any, error) {
		go func() { s.Close(); close(closed) }()
		return "", nil
	}
	if _, err := s.Run(t.Context(), call); !errors.Is(err, sandbox.ErrClosed) {
		t.Errorf("got %v", err)
	}
	<-closed
	if left, _ := os.ReadDir(s.options.Folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAnAbandonedFolderIsSwept(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	live, lock, _ := claimFolder(parent)
	defer lock.Close()
	dead, deadLock, _ := claimFolder(parent)
	deadLock.Close()
	for _, folder := range []string{live, dead} {
		if err := os.Chtimes(folder, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	_, third, _ := claimFolder(parent)
	defer third.Close()
	if left, _ := filepath.Glob(parent + "/*"); !slices.Contains(left, live) || slices.Contains(left, dead) {
		t.Errorf("left %v", left)
	}
}

func TestWithoutPythonTheCauseIsNamed(t *testing.T) {
	t.Parallel()
	for _, interpreter := range []string{filepath.Join(t.TempDir(), "python3"), testbed.Tool(t, "false")} {
		s := New(Options{Interpreter: interpreter, Folder: t.TempDir()})
		_, err := s.Run(t.Context(), Call{})
		if _, ok := errors.AsType[*UnavailableError](err); !ok || !strings.Contains(s.SelfTest(t.Context()).Problem, "need Python 3.10") {
			t.Errorf("%s: got %v", interpreter, err)
		}
		s.Close()
	}
}
