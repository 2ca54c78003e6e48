package sandbox

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound one job. A zero field takes its default.
type Limits struct {
	CPU    time.Duration // over all threads; 30 s, or Wall if that is longer
	Wall   time.Duration // from when a subprocess takes the job; 30 s
	Memory int64         // bytes; 2 GiB
	Files  int           // open descriptors; 32
	Output int64         // bytes of the encoded result; 512 MiB
}

func (l Limits) withDefaults() Limits {
	l.Wall = cmp.Or(l.Wall, 30*time.Second)
	l.CPU = cmp.Or(l.CPU, max(30*time.Second, l.Wall))
	l.Memory = cmp.Or(l.Memory, 2<<30)
	l.Files = cmp.Or(l.Files, 32)
	l.Output = cmp.Or(l.Output, 512<<20)
	return l
}

// Limit names one of the Limits.
type Limit string

// The limits that end a job.
const (
	LimitCPU    Limit = "CPU"
	LimitWall   Limit = "wall-clock"
	LimitMemory Limit = "memory"
	LimitOutput Limit = "output"
	// Only Python calls can meet these.
	LimitDisk    Limit = "disk"
	LimitThreads Limit = "thread"
)

// Exceeded returns the error of an engine that overran one of these limits.
func (l Limits) Exceeded(engine string, limit Limit) *LimitError {
	err := &LimitError{Engine: engine, Limit: limit}
	switch limit {
	case LimitCPU:
		err.Allowed = l.CPU.String()
	case LimitWall:
		err.Allowed = l.Wall.String()
	case LimitMemory:
		err.Allowed = Size(l.Memory)
	case LimitOutput:
		err.Allowed = Size(l.Output)
	}
	return err
}

// Size writes a number of bytes in the largest binary unit that divides it.
func Size(bytes int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes, unit = bytes/1024, larger
	}
	return fmt.Sprintf("%d %s", bytes, unit)
}

// Layer is one protection, and whether it holds on this machine.
type Layer struct {
	Name   string `json:"name"`
	Holds  bool   `json:"holds"`
	Detail string `json:"detail" doc:"What enforces it, or why nothing does."`
}
