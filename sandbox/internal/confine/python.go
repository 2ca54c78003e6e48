//go:build linux && (amd64 || arm64)

package confine

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// PythonFilter is the seccomp program of a plugin's process, as the kernel reads
// it. Landlock decides which files the calls on paths may touch.
func PythonFilter() []byte {
	rules := slices.Concat(computing(), olderCalls(), always(
		unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT,
		unix.SYS_GETDENTS64, unix.SYS_LSEEK, unix.SYS_PWRITE64, unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC,
		unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR,
		unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_PPOLL, unix.SYS_PSELECT6,
		unix.SYS_SENDTO, unix.SYS_RECVFROM, unix.SYS_GETSOCKNAME,
		unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETPPID, unix.SYS_UNAME,
		unix.SYS_TIMES, unix.SYS_SETITIMER, unix.SYS_GETITIMER, unix.SYS_GETRLIMIT, unix.SYS_LANDLOCK_RESTRICT_SELF,
	), []rule{
		opening(unix.SYS_OPENAT, 2),
		// asyncio wakes itself through a pair. A datagram pair could address others.
		{call: unix.SYS_SOCKETPAIR, arg: 1, mask: 0xf, oneOf: []uint32{unix.SOCK_STREAM}},
		// F_SETOWN and its kin would aim signals at another process.
		{call: unix.SYS_FCNTL, arg: 1, mask: wholeWord, oneOf: []uint32{
			unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL, unix.F_GETLK, unix.F_SETLK,
		}},
		{call: unix.SYS_IOCTL, arg: 1, mask: wholeWord, oneOf: []uint32{unix.TCGETS, fionbio, fioclex, fionclex}},
		// Without capabilities, a process can only lower its own limits.
		{call: unix.SYS_PRLIMIT64, arg: 0, mask: wholeWord, oneOf: []uint32{0}},
	})
	program, _ := binary.Append(nil, binary.NativeEndian, assemble(rules)) // The type has a fixed size.
	return program
}

const (
	fionbio  = 0x5421
	fionclex = 0x5450
	fioclex  = 0x5451
)

// opening refuses O_TRUNC without a right to write, which Landlock before ABI 3
// would let through.
func opening(call, flags uint32) rule {
	return rule{call: call, arg: flags, mask: unix.O_ACCMODE | unix.O_TRUNC, oneOf: []uint32{
		unix.O_RDONLY, unix.O_WRONLY, unix.O_RDWR, unix.O_WRONLY | unix.O_TRUNC, unix.O_RDWR | unix.O_TRUNC,
	}}
}
