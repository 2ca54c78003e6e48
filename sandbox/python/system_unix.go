//go:build unix

package python

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(pair[0])
		unix.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "socket"), os.NewFile(uintptr(pair[1]), "socket")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

// rights is the control message that passes files to another process.
func rights(files []*os.File) []byte {
	if len(files) == 0 {
		return nil
	}
	descriptors := make([]int, len(files))
	for i, file := range files {
		descriptors[i] = int(file.Fd())
	}
	return unix.UnixRights(descriptors...)
}

func lockFolder(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// decodeStatus returns an exit status, or -1 for a signal, and says it in words.
func decodeStatus(status int64) (int, string) {
	wait := unix.WaitStatus(status)
	if wait.Signaled() {
		return -1, "died of " + unix.SignalName(wait.Signal())
	}
	return wait.ExitStatus(), fmt.Sprintf("exited with status %d", wait.ExitStatus())
}

// readWaiting returns what is in a pipe now, without waiting for more.
func readWaiting(pipe *os.File) (waiting []byte) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { // A closed pipe has nothing.
			var buffer [keptPrinted]byte
			n, _ := unix.Read(int(descriptor), buffer[:])
			waiting = append(waiting, buffer[:max(n, 0)]...)
		})
	}
	return waiting
}
