package sandbox

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrClosed is the error of a job that a closed pool refused or cut short.
var ErrClosed = errors.New("the sandbox is closed")

// EngineError is an error that the engine returned: the input is bad.
type EngineError struct {
	Message string
}

func (e *EngineError) Error() string { return e.Message }

// BadInput marks the error as one that trying again cannot mend.
func (*EngineError) BadInput() {}

// LimitError reports a job that was killed for overrunning.
type LimitError struct {
	Engine  string
	Limit   Limit
	Allowed string // the limit's value, for people
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s was stopped at its %s limit of %s", e.Engine, e.Limit, e.Allowed)
}

// BadInput marks the error as one that trying again cannot mend.
func (*LimitError) BadInput() {}

// CrashError reports an engine that panicked or died. No field holds any of the
// input: neither a panic's value nor what the subprocess printed is passed on.
type CrashError struct {
	Engine string
	Reason string
	Stack  []string // source positions, innermost first
}

func (e *CrashError) Error() string {
	message := fmt.Sprintf("%s crashed: %s", e.Engine, e.Reason)
	if len(e.Stack) > 0 {
		message += " at " + strings.Join(e.Stack[:min(3, len(e.Stack))], " < ")
	}
	return message
}

const maxFrames = 16

// panicked describes a panic, from the deferred function that recovered it.
func panicked(value any) *CrashError {
	crash := &CrashError{Reason: fmt.Sprintf("panic with a %T", value)}
	if fault, ok := value.(runtime.Error); ok {
		crash.Reason = fault.Error() // These hold types and indexes only.
	}
	var callers [2 * maxFrames]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more && len(crash.Stack) < maxFrames; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			crash.Stack = append(crash.Stack, position(fmt.Sprintf("%s:%d", frame.File, frame.Line)))
		}
	}
	return crash
}

// position shortens a source position to its package's folder, file and line.
func position(full string) string {
	return path.Join(path.Base(path.Dir(full)), path.Base(full))
}

// died describes a dead child from what the Go runtime printed, repeating only
// known phrases and the source positions of the first goroutine.
func died(engine, state, stderr string) *CrashError {
	crash := &CrashError{Engine: engine, Reason: state}
	for _, phrase := range []string{"DATA RACE", "concurrent map", "all goroutines are asleep", "panic"} {
		if strings.Contains(stderr, phrase) {
			crash.Reason = phrase + ", " + state
			break
		}
	}
	_, trace, _ := strings.Cut(stderr, "\n\ngoroutine ")
	trace, _, _ = strings.Cut(trace, "\n\n")
	for line := range strings.Lines(trace) {
		place, _, isFrame := strings.Cut(line, " +0x")
		if isFrame && strings.Contains(place, ".go:") && len(crash.Stack) < maxFrames {
			crash.Stack = append(crash.Stack, position(strings.TrimSpace(place)))
		}
	}
	return crash
}

// outOfMemory reports whether the Go runtime's last words blame memory. It
// exits with the same status as for a panic.
func outOfMemory(stderr string) bool {
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "fatal error: ") && !strings.HasPrefix(line, "runtime") {
			continue
		}
		for _, phrase := range []string{"out of memory", "cannot allocate memory", "stack overflow", "pthread_create failed"} {
			if strings.Contains(line, phrase) {
				return true
			}
		}
	}
	return false
}
