package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// olderCalls are what libc still uses here in place of the calls that every
// architecture has.
func olderCalls() []rule {
	return append(always(
		unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_MKDIR, unix.SYS_RMDIR,
		unix.SYS_UNLINK, unix.SYS_RENAME, unix.SYS_DUP2, unix.SYS_PIPE, unix.SYS_POLL, unix.SYS_SELECT,
		unix.SYS_EPOLL_WAIT, unix.SYS_ALARM, unix.SYS_PAUSE, unix.SYS_TIME,
	), opening(unix.SYS_OPEN, 1))
}
