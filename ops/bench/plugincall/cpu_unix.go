//go:build unix

package plugincall

import (
	"syscall"
	"time"
)

func cpuSpent() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for bad arguments.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
