package python

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/galley/galley/sandbox"
	"github.com/galley/galley/sandbox/internal/confine"
)

const exitMemory = 81

// process is Galley's end of one forked child, which serves one call.
type process struct {
	server  *server
	temp    string
	ruleset *os.File // nil without Landlock
	conn    *net.UnixConn
	reader  *bufio.Reader
	output  *os.File // what it prints
	pid     int
	child   *os.Process
	// reap kills the child, and returns its wait status and CPU microseconds.
	reap func() ([2]int64, error)
}

// fork returns a child that has confined itself as far as it can before its
// plugin is known.
func (s *server) fork(ctx context.Context) (_ *process, err error) {
	p := &process{server: s, temp: filepath.Join(s.folder, rand.Text())}
	defer func() {
		if err != nil {
			p.discard()
		}
	}()
	if p.pid, err = p.start(); err != nil {
		return nil, err
	}
	p.reap = sync.OnceValues(func() ([2]int64, error) { return s.ask(p.pid) })
	if p.child, err = os.FindProcess(p.pid); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(ctx, p.kill)()
	p.reader = bufio.NewReader(p.conn)
	_, err = p.reader.ReadSlice('\n') // It is ready.
	return p, errors.Join(context.Cause(ctx), err)
}

func (p *process) start() (pid int, err error) {
	var socket, output *os.File
	if p.conn, socket, err = socketPair(); err != nil {
		return 0, err
	}
	defer socket.Close()
	if p.output, output, err = os.Pipe(); err != nil {
		return 0, err
	}
	defer output.Close()
	if err := os.Mkdir(p.temp, 0o700); err != nil {
		return 0, err
	}
	temp, err := os.Open(p.temp)
	if err != nil {
		return 0, err
	}
	defer temp.Close()
	files := []*os.File{socket, output, temp}
	// Without rules the child says so, and a confined call goes no further.
	if p.ruleset, _ = confine.NewRuleset(); p.ruleset != nil {
		files = append(files, p.ruleset)
	}
	if err := errors.Join(p.allow(confine.Read, p.server.readable...), p.allow(confine.Write, p.temp, os.DevNull)); err != nil {
		return 0, err
	}
	reply, err := p.server.ask(0, files...)
	if err == nil && reply[0] == 0 {
		err = os.NewSyscallError("fork", syscall.Errno(reply[1]))
	}
	return int(reply[0]), err
}

func (p *process) allow(access confine.Access, paths ...string) error {
	if p.ruleset == nil {
		return nil
	}
	for _, path := range paths {
		if err := confine.Allow(p.ruleset, path, access); err != nil {
			return err
		}
	}
	return nil
}

// run serves the call, and leaves the child killed.
func (p *process) run(ctx context.Context, method string, call Call, confined bool) (Result, error) {
	// Only compiling writes to an Env, and it runs none of the plugin's code.
	if err := p.allow(confine.Access(method == methodCompile), call.Env.root); err != nil {
		return Result{}, err
	}
	limits := p.server.limits
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(ctx, p.kill)()
	printed := make(chan string, 1)
	go func() { printed <- p.collectOutput(stop) }()
	go p.watch(ctx, stop)

	deadline := time.Now().Add(limits.Wall)
	clock := time.AfterFunc(limits.Wall, func() { stop(exceeded(sandbox.LimitWall, limits.Wall)) })
	defer clock.Stop()
	value, err := p.converse(method, call, confined, func(request message) (any, error) {
		if slices.Contains(call.OffClock, request.Method) && clock.Stop() {
			left := time.Until(deadline)
			defer func() {
				deadline = time.Now().Add(left)
				clock.Reset(left)
			}()
		}
		if call.Bridge == nil {
			return nil, &Refusal{Code: "FORBIDDEN", Message: "Galley answers no requests during this call"}
		}
		return call.Bridge(ctx, request.Method, request.Params)
	})
	if ctx.Err() != nil {
		value, err = nil, context.Cause(ctx)
	} else if errors.Is(err, errHungUp) {
		err = p.causeOfDeath()
	}
	// All that it printed is in the pipe. Its end may stay open for a while yet.
	_ = p.output.SetReadDeadline(time.Now()) // A pipe has deadlines.
	p.kill()
	return Result{Value: value, Printed: <-printed}, err
}

// collectOutput reads what the child prints until the pipe's deadline, and then
// what is left in it.
func (p *process) collectOutput(stop context.CancelCauseFunc) string {
	head := &confine.Head{Max: keptPrinted}
	if _, err := io.CopyN(head, p.output, maxPrinted+1); err == nil {
		stop(exceeded(sandbox.LimitOutput, sandbox.Size(maxPrinted)))
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		_, _ = head.Write(readWaiting(p.output))
	}
	return head.Take()
}

func (p *process) causeOfDeath() error {
	reply, err := p.reap()
	if err != nil {
		return err
	}
	limits := p.server.limits
	switch code, how := decodeStatus(reply[0]); {
	case code == exitMemory:
		return exceeded(sandbox.LimitMemory, sandbox.Size(limits.Memory))
	case code < 0 && time.Duration(reply[1])*time.Microsecond >= limits.CPU/10*9: // Outside Linux, only a clock near the limit's can be read.
		return exceeded(sandbox.LimitCPU, limits.CPU)
	default:
		return &ExitError{how + " before it answered"}
	}
}

func (p *process) kill() {
	_ = p.child.Kill()                 // It fails only if the child is dead.
	_ = p.conn.SetDeadline(time.Now()) // Without seccomp, a grandchild may hold the socket.
}

// discard releases everything that the process has, however far it got.
func (p *process) discard() {
	if p.reap != nil {
		_, _ = p.reap() // If the server is gone, so are its children.
	}
	if p.child != nil {
		_ = p.child.Release()
	}
	if p.conn != nil {
		_ = p.conn.Close()
	}
	_, _ = p.output.Close(), p.ruleset.Close()
	removeFolder(p.temp)
}
