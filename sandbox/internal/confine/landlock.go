//go:build linux && (amd64 || arm64)

package confine

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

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

// NewRuleset returns Landlock rules that admit nothing yet.
func NewRuleset() (*os.File, error) {
	_, rights, err := Landlock()
	if err != nil {
		return nil, err
	}
	// The first field of struct landlock_ruleset_attr is enough.
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rights)), unsafe.Sizeof(rights), 0)
	if errno != 0 {
		return nil, errno
	}
	return os.NewFile(ruleset, "landlock"), nil
}

// Allow adds a file or a folder to a ruleset.
func Allow(ruleset *os.File, path string, access Access) error {
	const (
		onFiles   = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
		onFolders = unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
			unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REFER
	)
	rights := uint64(unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR)
	if access == Write {
		_, known, _ := Landlock() // The ruleset exists, so Landlock does.
		rights = known & (onFiles | onFolders)
	}
	target, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_DIRECTORY, 0)
	if err == unix.ENOTDIR {
		rights &= onFiles
		target, err = unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		return &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(target)
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(target)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset.Fd(), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&beneath)), 0, 0, 0); errno != 0 {
		return &os.PathError{Op: "allow", Path: path, Err: errno}
	}
	return nil
}
