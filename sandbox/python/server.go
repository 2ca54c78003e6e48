package python

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/galley/galley/sandbox/internal/confine"
)

//go:embed runtime/*.py
var runtimeFiles embed.FS

// SDK is the source of the module that plugins import as galley.
//
//go:embed sdk/galley/__init__.py
var SDK string

// patience bounds each wait for the fork server, which runs no plugin.
const patience = 30 * time.Second

// server is Galley's end of the fork server.
type server struct {
	limits   Limits
	report   Report
	version  string   // as in "3.11"
	readable []string // by every plugin
	folder   string
	lock     *os.File // on the folder, for as long as it is in use
	cmd      *exec.Cmd
	exited   chan struct{}

	mu      sync.Mutex
	control *net.UnixConn
}

func startServer(ctx context.Context, options Options) (*server, error) {
	interpreter, err := findInterpreter(ctx, options.Interpreter)
	if err != nil {
		return nil, err
	}
	s := &server{limits: options.Limits, report: Report{Interpreter: interpreter}, exited: make(chan struct{})}
	if s.folder, s.lock, err = claimFolder(options.Folder); err != nil {
		return nil, fmt.Errorf("make a folder for plugins: %w", err)
	}
	if err := s.launch(); err != nil {
		s.stop()
		return nil, &UnavailableError{fmt.Sprintf("plugins need Python 3.10 or later, and %s did not start: %v", interpreter, err)}
	}
	return s, nil
}

// findInterpreter sees through a version manager's shim, which is slow and
// needs the environment.
func findInterpreter(ctx context.Context, name string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil && isScript(path) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		var printed []byte
		printed, err = exec.CommandContext(ctx, path, "-I", "-S", "-c", "import sys; print(sys.executable)").Output()
		path = strings.TrimSpace(string(printed))
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", &UnavailableError{fmt.Sprintf("plugins need Python 3.10 or later; install it or set GALLEY_PYTHON (%v)", err)}
	}
	return filepath.Abs(path)
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}

func (s *server) launch() error {
	source, _ := fs.Sub(runtimeFiles, "runtime") // The name is valid.
	if err := errors.Join(os.CopyFS(s.folder, source), writeFiles(s.folder, Files{"galley.py": []byte(SDK)})); err != nil {
		return err
	}
	plan, _ := json.Marshal(map[string]any{"filter": confine.PythonFilter(), "rlimits": map[string]int64{
		"RLIMIT_AS": s.limits.Memory, "RLIMIT_CPU": int64(s.limits.CPU / time.Second),
		"RLIMIT_FSIZE": s.limits.Disk, "RLIMIT_NOFILE": maxFiles, "RLIMIT_CORE": 0,
	}})
	control, theirs, err := socketPair()
	if err != nil {
		return err
	}
	s.control = control
	stderr := &confine.Head{Max: 4 << 10}
	cmd := exec.Command(s.report.Interpreter, "-I", "-S", "-B", "-u", "-X", "utf8", filepath.Join(s.folder, "galley_server.py"))
	cmd.Env = []string{"MALLOC_ARENA_MAX=1"} // Each further arena would take 64 MiB of the address space.
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.ExtraFiles = s.folder, bytes.NewReader(plan), stderr, []*os.File{theirs}
	if err := errors.Join(confine.Start(cmd), theirs.Close()); err != nil {
		return err
	}
	s.cmd = cmd
	go func() {
		_ = cmd.Wait() // However it ended, the next call starts another.
		close(s.exited)
	}()

	var hello struct {
		Version  [3]int   `json:"version"`
		Readable []string `json:"readable"`
	}
	_ = control.SetDeadline(time.Now().Add(patience)) // The read reports a closed socket.
	line, err := bufio.NewReader(control).ReadBytes('\n')
	if err != nil {
		s.kill()
		said := strings.TrimSpace(stderr.Take())
		return fmt.Errorf("%s: %s", cmd.ProcessState, said[strings.LastIndex(said, "\n")+1:])
	}
	err = json.Unmarshal(line, &hello)
	s.version = fmt.Sprintf("%d.%d", hello.Version[0], hello.Version[1])
	s.report.Version = fmt.Sprintf("%s.%d", s.version, hello.Version[2])
	for _, path := range append(hello.Readable, "/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom") {
		if _, err := os.Stat(path); err == nil {
			s.readable = append(s.readable, path)
		}
	}
	return err
}

// ask has the server reap the child with a pid, or fork one with the given
// files for pid 0. A server that fails to answer is killed.
func (s *server) ask(pid int, files ...*os.File) (reply [2]int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.control.SetDeadline(time.Now().Add(patience)) // The write reports a closed socket.
	if _, _, err = s.control.WriteMsgUnix(binary.LittleEndian.AppendUint64(nil, uint64(pid)), rights(files), nil); err == nil {
		err = binary.Read(s.control, binary.LittleEndian, &reply)
	}
	if err != nil {
		s.kill()
		return reply, fmt.Errorf("the Python fork server is gone: %w", err)
	}
	return reply, nil
}

func (s *server) alive() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

func (s *server) kill() {
	_ = s.cmd.Process.Kill() // It fails only if the server is dead.
	<-s.exited
}

func (s *server) stop() {
	if s.cmd != nil {
		s.kill()
	}
	if s.control != nil {
		_ = s.control.Close()
	}
	removeFolder(s.folder)
	_ = s.lock.Close()
}
