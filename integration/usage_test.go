package integration

import (
	"encoding/json"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/cli"
)

func TestBadUsageAndBadInputExitWithTwo(t *testing.T) {
	t.Parallel()
	s := serve(t)
	u := s.user()
	u.refused(2, `no command "critiqe"; the nearest is critique`, "critiqe", "book.md")
	u.refused(2, "not defined: -colour", "import", "book.md", "--colour")
	u.refused(2, "needs an argument", "import", "book.md", "--project")
	u.refused(2, "FILE is missing", "import")
	u.refused(2, "no such file", "import", "absent.md")
	u.refused(2, "the file is empty", "import", u.write("nothing.md", ""))
	u.refused(2, "binary.md", "import", u.write("binary.md", "\x00\x01\x02\xff\x00\x00\x13\x00\x00\x00\x07"))
	u.refused(2, "GALLEY_DRAIN (from flag) must be a time", "--drain", "soon", "project", "list")
	u.refused(2, "set GALLEY_REDIS_URL", "worker")
	u.refused(1, "token is wrong", "project", "list", "--token", "gly_wrong")
	if listed := u.run("--json", "project", "list"); !strings.Contains(listed, `"items":[]`) {
		t.Errorf("bad files left projects behind: %s", listed)
	}
	var printed struct{ Error fault.Error }
	if got := u.try("job", "show", "jb_x", "--json"); json.Unmarshal([]byte(got.stdout), &printed) != nil || printed.Error.Code != fault.NotFound {
		t.Errorf("--json printed %q", got.stdout)
	}
}

func TestWhatIsUnreachableIsNamed(t *testing.T) {
	t.Parallel()
	stopped := testbed.RedisServer(t)
	stopped.Kill()
	u := newUser(t, "AWS_ACCESS_KEY_ID=key", "AWS_SECRET_ACCESS_KEY=secret")
	u.refused(1, "Redis at "+stopped.Addr, "worker", "--redis-url", "redis://"+stopped.Addr)
	u.refused(1, stopped.Addr, "up", "--s3-url", "http://"+stopped.Addr+"/bucket")
	u.refused(1, "galley up", "project", "list", "--url", "http://"+stopped.Addr)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	var walk func(path string, commands []*urfave.Command)
	walk = func(path string, commands []*urfave.Command) {
		for _, command := range commands {
			name := path + " " + command.Name
			if _, examples, _ := strings.Cut(command.Description, "Examples:"); command.Usage == "" || !strings.Contains(examples, name) {
				t.Errorf("%s has no summary, or no example of its own", name)
			}
			walk(name, command.Subcommands)
		}
	}
	walk("galley", cli.App().Commands)
}

func TestNamesStandForIDs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.start("up", "--no-sample").await(`/sign-in/\w+`)
	imports := func(name, text, project string) {
		t.Helper()
		if said := u.run("import", u.write(name, text)); !strings.Contains(said, "into project "+project) {
			t.Errorf("%s: import said %q, want project %s", name, said, project)
		}
	}
	imports("Low Water.md", "Mira woke.", "low-water:")
	imports("Low Water.md", "Another book.", "pj_")
	imports("Zoë.md", "A third.", "pj_")

	u.run("history", "name", "Sent", "-p", "low-water")
	u.run("import", u.write("later.md", "Mira slept."), "-p", "low-water")
	if said := u.run("history", "diff", "Sent", "current", "-p", "low-water"); !strings.Contains(said, "slept") {
		t.Errorf("the diff is %q", said)
	}
	u.run("history", "restore", "Sent", "-p", "low-water")
	u.run("history", "name", "Again", "-p", "low-water")
	if said := u.run("history", "show", "Again", "sc_0001", "-p", "low-water"); said != "Mira woke." {
		t.Errorf("the restored scene is %q", said)
	}
	u.run("history", "name", "sn_000001", "Sent", "-p", "low-water")
	u.refused(2, "2 snapshots are named", "history", "restore", "Sent", "-p", "low-water")
	u.refused(2, "first choose among list", "history", "-p", "low-water")
}
