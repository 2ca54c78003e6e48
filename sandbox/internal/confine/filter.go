//go:build linux && (amd64 || arm64)

package confine

import "golang.org/x/sys/unix"

// A rule admits a system call, either always or when the low word of one
// argument, under a mask, is among some values.
type rule struct {
	call  uint32
	arg   uint32
	mask  uint32
	oneOf []uint32
}

const wholeWord = ^uint32(0)

func always(calls ...uint32) []rule {
	rules := make([]rule, len(calls))
	for i, call := range calls {
		rules[i].call = call
	}
	return rules
}

// Offsets into the kernel's struct seccomp_data.
const (
	offsetCall = 0
	offsetArch = 4
	offsetArgs = 16
)

// assemble turns an allow-list into a seccomp program. Any other call fails
// with EPERM, and a call in a foreign architecture's convention kills.
func assemble(rules []rule) []unix.SockFilter {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	ifEqual := func(value uint32, skip, otherwise int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(skip), Jf: uint8(otherwise)}
	}
	answer := func(action uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
	}
	allow := answer(unix.SECCOMP_RET_ALLOW)
	deny := answer(unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM))

	program := []unix.SockFilter{
		load(offsetArch), ifEqual(auditArch, 1, 0), answer(unix.SECCOMP_RET_KILL_PROCESS),
		load(offsetCall),
		// clone3 hides its flags behind a pointer. ENOSYS makes libc use clone.
		ifEqual(unix.SYS_CLONE3, 0, 1), answer(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	// Plain rules share one answer, since loading costs by the instruction.
	var plain []uint32
	for _, r := range rules {
		if r.oneOf == nil {
			plain = append(plain, r.call)
			continue
		}
		program = append(program,
			ifEqual(r.call, 0, len(r.oneOf)+4),
			load(offsetArgs+8*r.arg),
			unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: r.mask})
		for i, value := range r.oneOf {
			program = append(program, ifEqual(value, len(r.oneOf)-i, 0))
		}
		program = append(program, deny, allow)
	}
	for i, call := range plain {
		program = append(program, ifEqual(call, len(plain)-i, 0))
	}
	return append(program, deny, allow)
}

// computing is what any threaded program needs to compute and to use the
// descriptors that it already has.
func computing() []rule {
	return append(always(
		unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_CLOSE,
		unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_BRK,
		unix.SYS_FUTEX, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_RSEQ, unix.SYS_SET_ROBUST_LIST,
		unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, unix.SYS_EVENTFD2,
		unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETRANDOM, unix.SYS_GETRUSAGE, unix.SYS_MADVISE,
		unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	), rule{call: unix.SYS_CLONE, mask: unix.CLONE_THREAD, oneOf: []uint32{unix.CLONE_THREAD}})
}

// EngineFilter is the seccomp program of the Go child with the given process id.
func EngineFilter(pid int) []unix.SockFilter {
	return assemble(append(computing(),
		rule{call: unix.SYS_TIMER_SETTIME},
		// The runtime preempts its own threads with signals.
		rule{call: unix.SYS_TGKILL, mask: wholeWord, oneOf: []uint32{uint32(pid)}},
	))
}
