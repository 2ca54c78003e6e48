package testbed

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// startPatience allows for a machine that runs every package's tests at once.
const startPatience = 60 * time.Second

var errExited = errors.New("it exited")

// Server is a real server on a loopback port, with a folder of its own.
type Server struct {
	// Addr is host:port. It stays the same across Kill and Start.
	Addr string

	dir     string
	command func(*Server) *exec.Cmd
	ready   func(*Server) bool
	process *os.Process
	exited  chan struct{}
}

// launch starts a server on a free port, and on another if a rival takes it.
func launch(command func(*Server) *exec.Cmd, ready func(*Server) bool) (*Server, error) {
	dir, err := os.MkdirTemp("", "galley-testbed-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, command: command, ready: ready}
	for range 3 {
		if s.Addr, err = FreeAddr(); err == nil {
			err = s.Start()
		}
		if !errors.Is(err, errExited) {
			break
		}
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// Start runs a killed server again, and returns once it answers.
func (s *Server) Start() error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command(s)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	dieWithParent(cmd)

	started, exited := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread() // The parent, to the kernel, is this thread.
		defer close(exited)
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait() // It only ever ends by being killed, or with a reason in its log.
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	s.process, s.exited = cmd.Process, exited

	for deadline := time.After(startPatience); !s.ready(s); {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-exited:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("start %s: %w:\n%s", cmd.Path, errExited, output)
		case <-deadline:
			s.Kill()
			return fmt.Errorf("%s did not answer in %s", cmd.Path, startPatience)
		}
	}
	return nil
}

// Kill ends the server as a crash would, and keeps its folder.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Kill() // Fails only if it has ended already.
		<-s.exited
	}
}

// Remove kills the server and deletes its folder.
func (s *Server) Remove() {
	s.Kill()
	_ = os.RemoveAll(s.dir) // A leftover temporary folder fails no test.
}

// FreeAddr returns a loopback host:port on which nothing was listening.
func FreeAddr() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
