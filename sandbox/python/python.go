// Package python runs a stranger's Python on an unpublished book. Each call has
// a fresh process, forked ahead of time from a server that never sees a plugin
// or a payload, and confined by rlimits, seccomp and Landlock before the plugin
// is imported. Its one way out is JSON-RPC to the call's Bridge.
package python

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/galley/galley/sandbox"
)

// Limits bound one call. A zero field takes its default.
type Limits struct {
	Wall   time.Duration // 30 s
	CPU    time.Duration // rounded up to seconds; two thirds of Wall
	Memory int64         // bytes of address space; 512 MiB
	Disk   int64         // bytes in the temp folder; 64 MiB
	Output int64         // bytes of all that it returns and asks; 32 MiB
}

// The limits that nobody has needed to set.
const (
	maxFiles    = 64
	maxThreads  = 64
	maxPrinted  = 1 << 20
	keptPrinted = 16 << 10
)

func (l Limits) withDefaults() Limits {
	l.Wall = cmp.Or(l.Wall, 30*time.Second)
	l.CPU = (cmp.Or(l.CPU, l.Wall/3*2) + time.Second - 1).Truncate(time.Second)
	l.Memory = cmp.Or(l.Memory, 512<<20)
	l.Disk = cmp.Or(l.Disk, 64<<20)
	l.Output = cmp.Or(l.Output, 32<<20)
	return l
}

func exceeded(limit sandbox.Limit, allowed any) *sandbox.LimitError {
	return &sandbox.LimitError{Engine: "the plugin", Limit: limit, Allowed: fmt.Sprint(allowed)}
}

// Options configure a Sandbox.
type Options struct {
	Interpreter string // a path, or a name on the PATH; python3
	Folder      string // holds the temp folders; the system's own by default
	Limits      Limits
	// Unconfined runs plugins even where the self-test finds a layer missing.
	Unconfined bool
}

// Sandbox runs calls, any number at once. It starts Python when first used, and
// again if the fork server dies.
type Sandbox struct {
	options Options
	life    context.Context
	end     context.CancelCauseFunc
	spares  chan *process // forked and confined, and waiting for a call
	chores  sync.WaitGroup

	mu      sync.Mutex
	server  *server
	forking int
}

// New returns a sandbox that has started nothing yet.
func New(options Options) *Sandbox {
	options.Interpreter = cmp.Or(options.Interpreter, "python3")
	options.Limits = options.Limits.withDefaults()
	s := &Sandbox{options: options, spares: make(chan *process, min(max(2, runtime.GOMAXPROCS(0)), 8))}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

// Limits returns the limits in force, defaults filled in.
func (s *Sandbox) Limits() Limits { return s.options.Limits }

// Close kills every process and removes the temp folders. Calls that are still
// running fail with sandbox.ErrClosed.
func (s *Sandbox) Close() {
	s.mu.Lock()
	s.end(sandbox.ErrClosed)
	s.mu.Unlock()
	s.chores.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopServer()
}

// enter returns a live fork server, and holds Close off until chores.Done.
func (s *Sandbox) enter(ctx context.Context) (*server, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, sandbox.ErrClosed
	}
	if s.server == nil || !s.server.alive() {
		s.stopServer()
		started, err := startServer(ctx, s.options)
		if err != nil {
			return nil, err
		}
		if err := started.selfTest(ctx); err != nil {
			started.stop()
			return nil, fmt.Errorf("test the Python sandbox: %w", err)
		}
		s.server = started
	}
	s.chores.Add(1)
	return s.server, nil
}

func (s *Sandbox) stopServer() {
	for p := s.spare(); p != nil; p = s.spare() {
		p.discard()
	}
	if s.server != nil {
		s.server.stop()
		s.server = nil
	}
}

func (s *Sandbox) spare() *process {
	select {
	case p := <-s.spares:
		return p
	default:
		return nil
	}
}

// take returns a process that has run nothing.
func (s *Sandbox) take(ctx context.Context, from *server) (*process, error) {
	for p := s.spare(); p != nil; p = s.spare() {
		if p.server == from {
			return p, nil
		}
		p.discard()
	}
	return from.fork(ctx)
}

// replenish forks one process ahead of its call, if there is room. A failure is
// left for the next call to report.
func (s *Sandbox) replenish(from *server) {
	s.mu.Lock()
	room := s.server == from && s.life.Err() == nil && len(s.spares)+s.forking < cap(s.spares)
	if room {
		s.forking++
	}
	s.mu.Unlock()
	if !room {
		return
	}
	p, err := from.fork(s.life)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forking--
	if err == nil {
		s.spares <- p
	}
}
