package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/galley/galley/sandbox"
)

func TestShutdownSignalsSpareAChild(t *testing.T) {
	t.Parallel()
	pool := newPool(t, 1, sandbox.Limits{})
	before := pid(t, pool)
	child, _ := strconv.Atoi(before)
	if group, _ := syscall.Getpgid(child); group == syscall.Getpgrp() {
		t.Error("the child shares its parent's process group")
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		if err := syscall.Kill(child, signal); err != nil {
			t.Fatal(err)
		}
	}
	if pid(t, pool) != before {
		t.Error("the child died")
	}
}

func TestNoChildOutlivesAKilledParent(t *testing.T) {
	t.Parallel()
	self, _ := os.Executable()
	parent := exec.CommandContext(t.Context(), self)
	parent.Env = []string{"SANDBOX_TEST_PARENT=1"}
	stdout, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var child int
	if _, err := fmt.Fscan(stdout, &child); err != nil {
		t.Fatal(err)
	}
	handle, err := unix.PidfdOpen(child, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(handle)
	_, _ = parent.Process.Kill(), parent.Wait()
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, 10_000)
		if n == 0 {
			t.Fatal("the child is still running")
		}
		if err == nil {
			return
		}
	}
}
