package rig

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"time"
)

// Process is a galley that runs in the background.
type Process struct {
	*os.Process
	// Log is the file that holds what it prints.
	Log   string
	cmd   *exec.Cmd
	ended chan struct{}
}

// Start runs galley with a home folder of its own, until Close.
func (r *Rig) Start(env []string, args ...string) (*Process, error) {
	home, err := os.MkdirTemp(r.Dir, args[0]+"-")
	if err != nil {
		return nil, err
	}
	log, err := os.Create(home + "/log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(r.Galley, args...)
	cmd.Env = append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GALLEY_LISTEN=127.0.0.1:0", "GALLEY_TOKEN=" + Token}, env...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = home, log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd.Process, log.Name(), cmd, make(chan struct{})}
	go func() {
		_ = cmd.Wait() // It ends by being killed, or with a reason in its log.
		close(p.ended)
	}()
	r.cleanup = append(r.cleanup, p.End)
	return p, nil
}

// End kills the process and waits for it.
func (p *Process) End() {
	_ = p.Kill() // Fails only if it has ended already.
	<-p.ended
}

// Status waits for the process to end, and returns its exit status.
func (p *Process) Status() int {
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

// Await returns the last group of a pattern, once the process has printed it.
func (p *Process) Await(pattern string) (string, error) {
	wanted := regexp.MustCompile(pattern)
	for deadline, ended := time.Now().Add(time.Minute), false; ; {
		printed, err := os.ReadFile(p.Log)
		if match := wanted.FindSubmatch(printed); match != nil {
			return string(match[len(match)-1]), nil
		} else if err != nil || ended || time.Now().After(deadline) {
			return "", fmt.Errorf("galley never printed %s, but:\n%s", pattern, printed)
		}
		select {
		case <-p.ended:
			ended = true
		case <-time.After(5 * time.Millisecond):
		}
	}
}
