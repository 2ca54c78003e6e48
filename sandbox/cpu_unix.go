//go:build unix

package sandbox

import (
	"syscall"
	"time"
)

func cpuUsed() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
