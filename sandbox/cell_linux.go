//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/galley/galley/sandbox/internal/confine"
)

// runtimeAllowance is added to the memory limit for what the kernel counts but
// a job does not use: the binary's data and the stacks of threads.
const runtimeAllowance = 128 << 20

// lockIn confines every thread of this process, as far as the kernel allows.
func lockIn(limits Limits) cell {
	runtime.LockOSThread() // no_new_privs belongs to the thread.
	defer runtime.UnlockOSThread()
	var c cell
	note := func(name, means string, err error) {
		if err != nil {
			means += ": " + err.Error()
		}
		c.layers = append(c.layers, Layer{Name: name, Holds: err == nil, Detail: means})
	}
	limit := func(resource int, value uint64) error {
		return unix.Setrlimit(resource, &unix.Rlimit{Cur: value, Max: value})
	}

	_ = limit(unix.RLIMIT_CORE, 0) // Lowering to zero cannot fail.
	if c.setTimer = cpuTimer(); c.setTimer != nil {
		note("cpu", "a CPU timer that kills", nil)
	} else {
		note("cpu", byWatchdog, nil)
	}
	// RLIMIT_AS would count the runtime's reservations, and either rlimit the
	// race detector's shadow memory.
	if c.memoryCapped = !raceDetector && limit(unix.RLIMIT_DATA, uint64(limits.Memory+runtimeAllowance)) == nil; c.memoryCapped {
		note("memory", "RLIMIT_DATA", nil)
	} else {
		note("memory", byWatchdog, nil)
	}
	note("descriptors", "RLIMIT_NOFILE", limit(unix.RLIMIT_NOFILE, uint64(limits.Files)))

	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // A failure shows in the two layers that need it.
	landlockErr, seccompErr := denyFiles(), denyCalls()
	switch {
	case landlockErr == nil && seccompErr == nil:
		note("files", "Landlock and seccomp", nil)
	case seccompErr == nil:
		note("files", "seccomp", nil)
	default:
		note("files", "Landlock", landlockErr)
	}
	note("network", "seccomp", seccompErr)
	note("processes", "seccomp", seccompErr)
	return c
}

// cpuTimer stands in for RLIMIT_CPU, which would add up over a child's jobs.
func cpuTimer() func(time.Duration) {
	const sigevSignal = 0
	event := struct {
		value          uint64
		signal, notify int32
		_              [48]byte
	}{signal: int32(unix.SIGKILL), notify: sigevSignal}
	var timer int32
	if _, _, errno := unix.RawSyscall(unix.SYS_TIMER_CREATE, unix.CLOCK_PROCESS_CPUTIME_ID,
		uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer))); errno != 0 {
		return nil
	}
	return func(after time.Duration) {
		spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after))}
		if _, _, errno := unix.RawSyscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0); errno != 0 {
			panic(fmt.Errorf("set the CPU timer: %w", errno))
		}
	}
}

func denyFiles() error {
	rules, err := confine.NewRuleset()
	if err != nil {
		return err
	}
	defer rules.Close()
	abi, _, _ := confine.Landlock() // The ruleset exists, so Landlock does.
	ruleset := rules.Fd()
	var errno syscall.Errno
	if abi >= 8 {
		const allThreads = 1 << 3 // LANDLOCK_RESTRICT_SELF_TSYNC
		_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, allThreads, 0)
	} else if _, _, errno = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0); errno == 0 {
		_, _, errno = syscall.AllThreadsSyscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
	}
	if errno != 0 {
		return errno
	}
	return nil
}

func denyCalls() error {
	filter := confine.EngineFilter(os.Getpid())
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	if thread != 0 {
		return fmt.Errorf("thread %d could not be confined", thread)
	}
	return nil
}
