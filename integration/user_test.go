package integration

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is long, because nothing here is timed.
const patience = 3 * time.Minute

// user runs galley in a home folder of its own.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T, env ...string) *user {
	home := t.TempDir()
	path := filepath.Dir(galleyPath) + string(os.PathListSeparator) + os.Getenv("PATH")
	return &user{t, home, append([]string{"HOME=" + home, "PATH=" + path, "GORACE=atexit_sleep_ms=0 halt_on_error=1", "GALLEY_LISTEN=127.0.0.1:0", "GALLEY_JOB_TIMEOUT=3m"}, env...)}
}

// write puts a file in the user's home, where commands run, and returns its name.
func (u *user) write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	must(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(u.t, os.WriteFile(path, []byte(content), 0o644))
	return name
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(u.home, name))
	must(u.t, err)
	return string(content)
}

type outcome struct {
	stdout, stderr string
	status         int
}

// try runs a command to its end.
func (u *user) try(args ...string) outcome {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, galleyPath, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.home, u.env, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the standard output of a command that must succeed.
func (u *user) run(args ...string) string {
	u.t.Helper()
	got := u.try(args...)
	if got.status != 0 {
		u.t.Fatalf("galley %s: status %d\n%s%s", strings.Join(args, " "), got.status, got.stdout, got.stderr)
	}
	return got.stdout
}

// runJSON runs a command with --json, and decodes what it prints.
func (u *user) runJSON(result any, args ...string) {
	u.t.Helper()
	must(u.t, json.Unmarshal([]byte(u.run(append(args, "--json")...)), result))
}

// refused checks that a command ends with a status and names a cause.
func (u *user) refused(status int, cause string, args ...string) {
	u.t.Helper()
	if got := u.try(args...); got.status != status || !strings.Contains(got.stderr, cause) {
		u.t.Errorf("galley %s: status %d, %q; want %d, and %q", strings.Join(args, " "), got.status, got.stderr, status, cause)
	}
}

// process is a command that runs until it is stopped.
type process struct {
	t     *testing.T
	cmd   *exec.Cmd
	ended chan struct{}

	mu     sync.Mutex
	output strings.Builder
	grown  chan struct{}
}

// start runs a command in the background, until the test ends.
func (u *user) start(args ...string) *process {
	u.t.Helper()
	return u.startProgram(galleyPath, args...)
}

func (u *user) startProgram(program string, args ...string) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: exec.Command(program, args...), ended: make(chan struct{}), grown: make(chan struct{})}
	lines, writer := io.Pipe()
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = u.home, u.env, writer, writer, time.Second
	must(u.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait()
		writer.Close()
	}()
	go func() {
		defer close(p.ended)
		for reader := bufio.NewReader(lines); ; {
			line, err := reader.ReadString('\n')
			p.mu.Lock()
			p.output.WriteString(line)
			close(p.grown)
			p.grown = make(chan struct{})
			p.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	u.t.Cleanup(func() {
		if p.kill(); strings.Contains(p.printed(), "DATA RACE") {
			u.t.Error("a data race")
		}
		if u.t.Failed() {
			u.t.Logf("%s printed:\n%s", p.cmd, p.printed())
		}
	})
	return p
}

func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// await returns the last group of pattern, once the process has printed it.
func (p *process) await(pattern string) string {
	p.t.Helper()
	deadline, wanted := time.After(patience), regexp.MustCompile(pattern)
	for ended := false; ; {
		p.mu.Lock()
		match, grown := wanted.FindStringSubmatch(p.output.String()), p.grown
		p.mu.Unlock()
		if match != nil {
			return match[len(match)-1]
		} else if ended {
			p.t.Fatalf("the process never printed %s", pattern)
		}
		select {
		case <-grown:
		case <-p.ended:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

// url waits for the process's gateway.
func (p *process) url() string {
	p.t.Helper()
	return p.await(`is listening","url":"([^"]+)"`)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.ended
}

// stop sends SIGTERM, and returns the exit status.
func (p *process) stop() int {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decodeJSON(t *testing.T, text string, result any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), result); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
}
