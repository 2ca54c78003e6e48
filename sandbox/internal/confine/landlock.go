//go:build linux && (amd64 || arm64)

package confine

import "golang.org/x/sys/unix"

// Landlock returns the kernel's Landlock ABI and every file right that it can
// withhold and that seccomp does not.
func Landlock() (abi int, rights uint64, err error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, 0, errno
	}
	rights = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1
	if version >= 2 {
		rights |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= 3 {
		rights |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	return int(version), rights, nil
}
