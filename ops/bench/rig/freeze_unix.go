//go:build unix

package rig

import "syscall"

// Freeze stops the process where it is.
func (p *Process) Freeze() error { return p.Signal(syscall.SIGSTOP) }

// Thaw lets it go on.
func (p *Process) Thaw() error { return p.Signal(syscall.SIGCONT) }
