// Package confine owns what both sandboxes ask of the operating system: starting
// a child that is tied to this process, and the system calls that it may make.
package confine

import (
	"bytes"
	"os/exec"
	"runtime"
	"sync"
)

// Start starts cmd in a process group of its own, so that Ctrl-C reaches only
// the parent, which decides what drains. On Linux the child is killed when this
// process dies.
func Start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = childAttributes()
	started := make(chan error)
	spawner() <- func() { started <- cmd.Start() }
	return <-started
}

// spawner runs functions on a thread that never exits, because the kernel sends
// the parent-death signal when the thread that forked is gone, not the process.
var spawner = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	go func() {
		runtime.LockOSThread()
		for spawn := range work {
			spawn()
		}
	}()
	return work
})

// Head keeps the first Max bytes written to it and discards the rest.
type Head struct {
	Max int

	mu   sync.Mutex
	kept bytes.Buffer
}

func (h *Head) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.kept.Write(p[:min(len(p), h.Max-h.kept.Len())])
	return len(p), nil
}

// Take returns what was kept and starts afresh.
func (h *Head) Take() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer h.kept.Reset()
	return h.kept.String()
}

// Access is what a Landlock rule lets a process do below a path.
type Access bool

// Neither admits running programs, or making links, sockets or devices.
const (
	Read  Access = false
	Write Access = true
)
