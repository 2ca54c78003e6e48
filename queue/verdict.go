package queue

import (
	"errors"
	"time"

	"github.com/galley/galley/artifacts/fault"
)

// How often a task is tried again after an error. While Redis or the store is
// away, tries are not counted at all.
const (
	usualRetries  = 2
	outageRetries = 12 // for Unavailable and RateLimit
	longestDelay  = 10 * time.Second
)

// verdict is an error that tells the worker what to do with a task. Other
// errors are judged by their code.
type verdict struct {
	action   action
	cause    error
	delay    time.Duration
	fan      string
	children []spec
}

type action int

const (
	fail action = iota
	retry
	snooze
	wait
	suspend
)

func (v *verdict) Error() string {
	if v.cause != nil {
		return v.cause.Error()
	}
	return "the task goes on later"
}

func (v *verdict) Unwrap() error { return v.cause }

// Permanent makes a task fail with err now, whatever its code.
func Permanent(err error) error { return &verdict{action: fail, cause: err} }

// Snooze makes a task run again after a delay, without using a retry.
func Snooze(delay time.Duration) error { return &verdict{action: snooze, delay: delay} }

// WaitFor puts the job in the waiting state, with a reason. The task runs again
// when the job is resumed, or after Redis was wiped.
func WaitFor(reason error) error { return &verdict{action: wait, cause: reason} }

// Paused reports whether err only means that the handler will run again: it
// comes from Fan, Snooze or WaitFor. A handler that tolerates a step's failure
// must still return such an error.
func Paused(err error) bool {
	v, ok := errors.AsType[*verdict](err)
	return ok && v.action != fail && v.action != retry
}

// judge decides what an error means for a task that has been retried so often.
func judge(err error, task Task, retried int) *verdict {
	if v, ok := errors.AsType[*verdict](err); ok {
		if v.action == fail {
			return &verdict{action: fail, cause: err} // With what wrapping added.
		}
		return v
	}
	allowed := 0
	switch fault.From(err).Code {
	case fault.Internal:
		allowed = usualRetries
	case fault.Unavailable, fault.RateLimit:
		allowed = outageRetries
	}
	if own, ok := task.(interface{ Retries() int }); ok && allowed > 0 {
		allowed = min(own.Retries(), outageRetries)
	}
	if retried >= allowed {
		return &verdict{action: fail, cause: err}
	}
	return &verdict{action: retry, cause: err, delay: min(time.Second<<retried/4, longestDelay)}
}

// postponement is what Asynq is told of a task that is to run again. The
// dashboard shows it, so it holds only an error's code.
type postponement struct {
	label  string
	delay  time.Duration
	counts bool
}

func (p *postponement) Error() string { return p.label }
