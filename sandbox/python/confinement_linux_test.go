package python

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/sandbox"
)

const attempt = `
import ctypes, fcntl, os, resource, socket, subprocess
def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
def run(ctx, act, names):
    try:
        exec(act, {**globals(), **names, "libc": ctypes.CDLL(None, use_errno=True)})
    except OSError as error:
        return error.errno
    return "done"
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each act is aimed at a file, a listener or a process of this test's own.
func TestConfinedActsAreStopped(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	folder := t.TempDir()
	canary := filepath.Join(folder, "canary")
	if err := os.WriteFile(canary, []byte("tweet"), 0o600); err != nil {
		t.Fatal(err)
	}
	tcp, udp := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	local := must(net.Listen("unix", filepath.Join(folder, "s")))
	defer tcp.Close()
	defer udp.Close()
	defer local.Close()
	call := plugin(t, s, attempt)
	names := map[string]any{
		"canary": canary, "folder": folder, "worker": os.Getpid(), "other": plugin(t, s, "").Env.code(),
		"tcp": tcp.Addr().(*net.TCPAddr).Port, "udp": udp.LocalAddr().(*net.UDPAddr).Port, "local": local.Addr().String(),
	}
	landlock, seccomp := fmt.Sprint(int(unix.EACCES)), fmt.Sprint(int(unix.EPERM))
	for act, want := range map[string]string{
		"open(canary).read()":                         landlock,
		"open(canary, 'a').write('x')":                landlock,
		"open(folder + '/new', 'w')":                  landlock,
		"os.listdir(folder)":                          landlock,
		"os.listdir('..')":                            landlock,
		"os.remove(canary)":                           landlock,
		"os.rename(canary, 'mine')":                   landlock,
		"open(f'/proc/{worker}/environ').read()":      landlock,
		"open(other + 'main.py').read()":              landlock,
		"open(__file__ + '.new', 'w')":                landlock,
		"os.open(__file__, os.O_RDONLY | os.O_TRUNC)": seccomp,
		"os.truncate(canary, 0)":                      seccomp,
		"os.link(canary, 'mine')":                     seccomp,
		"os.symlink(canary, 'mine')":                  seccomp,
		"os.chmod(canary, 0o777)":                     seccomp,
		"os.utime(canary)":                            seccomp,

		"socket.socket().connect(('127.0.0.1', tcp))":                            seccomp,
		"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))": seccomp,
		"socket.socket(socket.AF_UNIX).connect(local)":                           seccomp,
		"socket.socketpair()[0].connect(local)":                                  seccomp,
		"socket.socketpair(type=socket.SOCK_DGRAM)":                              seccomp,

		"os.fork() or os._exit(0)":                                 seccomp,
		"subprocess.run([canary])":                                 seccomp,
		"os.execv(canary, ['canary'])":                             seccomp,
		"os.memfd_create('m')":                                     seccomp,
		"os.kill(worker, 0)":                                       seccomp,
		"fcntl.fcntl(1, fcntl.F_SETOWN, worker)":                   seccomp,
		"resource.prlimit(worker, resource.RLIMIT_CORE)":           seccomp,
		"checked(libc.prctl(1, 0, 0, 0, 0))":                       seccomp, // PR_SET_PDEATHSIG
		"resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))":        seccomp, // It has no capabilities.
		"import mmap; mmap.mmap(-1, 2 << 30)":                      fmt.Sprint(int(unix.ENOMEM)),
		"kept = [open(__file__) for _ in range(100)]":              fmt.Sprint(int(unix.EMFILE)),
		"f = open('big', 'wb', 0); f.seek(1 << 30); f.write(b'x')": fmt.Sprint(int(unix.EFBIG)),

		"os.stat(canary)": `"done"`, // The documented limit.
	} {
		call.Arguments = []any{act, names}
		if got := run(t, s, call); got != want {
			t.Errorf("%s: got %s, want %s", act, got, want)
		}
	}
	if info := must(os.Stat(canary)); string(must(os.ReadFile(canary))) != "tweet" || info.Mode() != 0o600 {
		t.Errorf("the canary changed: %v", info)
	}
}

func TestConfinedOverrunsAreKilled(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{CPU: time.Second, Memory: 256 << 20, Disk: 1 << 20, Output: 1 << 20})
	hurried := open(t, Limits{Wall: 2 * time.Second, CPU: time.Minute})
	for body, want := range map[string]sandbox.Limit{
		"return len(bytearray(1 << 30))":                                    sandbox.LimitMemory,
		"signal.signal(signal.SIGXCPU, signal.SIG_IGN); sum(range(10**11))": sandbox.LimitCPU,
		"pass":                                   sandbox.LimitWall,
		"for _ in range(999): print('x' * 9999)": sandbox.LimitOutput,
		"return 'x' * (2 << 20)":                 sandbox.LimitOutput,
		"for n in range(9): open(str(n), 'w').write('x' * 500_000)":                                     sandbox.LimitDisk,
		"for n in range(999): open(str(n), 'w')":                                                        sandbox.LimitDisk,
		"kept = [tempfile.TemporaryFile() for _ in range(20)]; [f.write(bytes(1 << 19)) for f in kept]": sandbox.LimitDisk,
		"threading.stack_size(1 << 16); [threading.Timer(60, id).start() for _ in range(99)]":           sandbox.LimitThreads,
	} {
		box := s
		if want == sandbox.LimitWall {
			box = hurried
		}
		_, err := box.Run(t.Context(), plugin(t, box, "import signal, tempfile, threading, time\ndef run(ctx):\n "+body+"\n time.sleep(60)"))
		if limit, ok := errors.AsType[*sandbox.LimitError](err); !ok || limit.Limit != want {
			t.Errorf("%s: got %v, want the %s limit", body, err, want)
		}
	}
	run(t, s, plugin(t, s, "def run(ctx): pass"))
}

func TestConfinedCallsShareNothing(t *testing.T) {
	t.Parallel()
	s := open(t, Limits{})
	call := plugin(t, s, `
import builtins, mmap, os
shared = mmap.mmap(-1, 16)
def run(ctx, secret, elsewhere):
    if secret:
        builtins.secret = secret
        shared.write(secret.encode())
        open("note", "w").write(secret)
        os.mkdir("locked", 0o500)
        return ctx.read_scene(os.getcwd())
    try:
        note = open(elsewhere + "/note").read()
    except OSError as error:
        note = type(error).__name__
    return [getattr(builtins, "secret", None), any(shared.read()), os.listdir(), note]
`)
	first, second := call, call
	first.Arguments = []any{"the ending", ""}
	var temp struct {
		Folder string `json:"scene_id"`
	}
	first.Bridge = func(_ context.Context, _ string, params json.RawMessage) (any, error) {
		err := json.Unmarshal(params, &temp)
		second.Arguments = []any{"", temp.Folder}
		if got, want := run(t, s, second), `[null,false,[],"PermissionError"]`; got != want {
			t.Errorf("during another call: got %s, want %s", got, want)
		}
		return "", err
	}
	run(t, s, first)
	s.chores.Wait()
	if got, want := run(t, s, second), `[null,false,[],"FileNotFoundError"]`; got != want {
		t.Errorf("after another call: got %s, want %s", got, want)
	}
}

func TestInheritedDescriptorsAreClosed(t *testing.T) {
	inherited := must(unix.Open(t.TempDir(), unix.O_RDONLY, 0)) // Not close-on-exec, as a shell leaves them.
	defer unix.Close(inherited)
	s := open(t, Limits{})
	if got := run(t, s, plugin(t, s, "import os\ndef live(n):\n try: return bool(os.fstat(n))\n except OSError: return False\ndef run(ctx): return sum(map(live, range(256)))")); got != "4" {
		t.Errorf("got %s descriptors, want the standard three and the socket", got)
	}
}

// part runs the named tests in a copy of this binary that anyone can execute.
func part(t *testing.T, pattern string) *exec.Cmd {
	t.Helper()
	folder := must(os.MkdirTemp("", "part"))
	t.Cleanup(func() { os.RemoveAll(folder) })
	binary := filepath.Join(folder, "test")
	if err := errors.Join(os.Chmod(folder, 0o777), os.WriteFile(binary, must(os.ReadFile("/proc/self/exe")), 0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), binary, "-test.v", "-test.run", pattern)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "TMPDIR="+folder, "GALLEY_TEST_PART=1")
	return cmd
}

// The test is serial, because a fork elsewhere could hold the copy open for writing.
func TestAnOrdinaryUserIsConfinedToo(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests already run as an ordinary user")
	}
	testbed.Tool(t, "/usr/bin/python3")
	cmd := part(t, "^TestConfined|^TestOrdinaryPython")
	cmd.Env = append(cmd.Env, "PATH=/usr/bin:/bin", "CI=true")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if output, err := cmd.CombinedOutput(); err != nil || strings.Count(string(output), "--- PASS: TestConfined") != 4 {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestConfinedChildrenDieWithTheWorker(t *testing.T) {
	s := open(t, Limits{})
	if os.Getenv("GALLEY_TEST_WORKER") != "" {
		call := plugin(t, s, "import ctypes, os, time\ndef run(ctx):\n ctypes.CDLL(None).prctl(1, 0, 0, 0, 0)\n ctx.read_scene(f'pids {os.getpid()} {os.getppid()} '); time.sleep(60)")
		call.Bridge = func(_ context.Context, _ string, params json.RawMessage) (any, error) {
			return fmt.Println(string(params))
		}
		run(t, s, call)
	}
	worker := part(t, "^"+t.Name()+"$")
	worker.Env = append(worker.Env, "GALLEY_TEST_WORKER=1")
	lines := bufio.NewScanner(must(worker.StdoutPipe()))
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	var child, server int
	for server == 0 && lines.Scan() {
		_, _ = fmt.Sscanf(lines.Text(), `{"scene_id":"pids %d %d `, &child, &server)
	}
	handles := []int{must(unix.PidfdOpen(child, 0)), must(unix.PidfdOpen(server, 0))}
	_, _ = worker.Process.Kill(), worker.Wait()
	for _, handle := range handles {
		ended, err := 0, error(unix.EINTR)
		for errors.Is(err, unix.EINTR) {
			ended, err = unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, 10_000)
		}
		if ended != 1 {
			t.Errorf("a process outlived the worker (%v)", err)
		}
		unix.Close(handle)
	}
}

// A copy of this binary hides Landlock from itself, as gVisor would.
func TestWithoutLandlockPluginsAreRefused(t *testing.T) {
	python := open(t, Limits{}).options.Interpreter
	if os.Getenv("GALLEY_TEST_PART") == "" {
		if output, err := part(t, "^"+t.Name()+"$").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}))); errno != 0 {
		t.Fatal(errno)
	}
	strict, lax := New(Options{Interpreter: python}), New(Options{Interpreter: python, Unconfined: true})
	defer strict.Close()
	defer lax.Close()
	call := plugin(t, lax, "def run(ctx): return 1")
	run(t, lax, call)
	if _, err := strict.Run(t.Context(), call); err == nil || !strings.Contains(err.Error(), "cannot limit a plugin's files on") {
		t.Errorf("got %v", err)
	}
	for _, layer := range lax.SelfTest(t.Context()).Layers {
		if layer.Holds != (layer.Name != "files") {
			t.Errorf("got %+v", layer)
		}
	}
}
