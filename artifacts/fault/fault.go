// Package fault is the one shape of an error that reaches a user, whether
// through HTTP, the websocket, a job's receipt or the command line.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code classifies an error for programs.
type Code string

// The codes of the public interface.
const (
	Validation      Code = "VALIDATION"
	Unauthenticated Code = "UNAUTHENTICATED"
	BudgetExceeded  Code = "BUDGET_EXCEEDED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	Conflict        Code = "CONFLICT"
	RateLimit       Code = "RATE_LIMIT"
	Internal        Code = "INTERNAL"
	Unavailable     Code = "UNAVAILABLE"
)

// Error is a failure whose message names the cause. The message may be logged,
// so it never quotes a manuscript; Details go to the caller alone.
type Error struct {
	Code    Code           `json:"code"`
	Message string         `json:"message"`
	Details map[string]any `json:"details"`
	TraceID string         `json:"trace_id"`

	cause error
}

// New formats an Error as fmt.Errorf would, %w included.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Details: map[string]any{}, cause: err}
}

// With adds a detail and returns e.
func (e *Error) With(key string, value any) *Error {
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details[key] = value
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// badInput lets the sandbox, which imports nothing of Galley's, mark its errors.
type badInput interface {
	error
	BadInput()
}

// From returns a copy of the Error in err's chain, with the context that
// wrapping added to its message. Any other error is Internal, Unavailable if
// time ran out, or Validation if it blames its input.
func From(err error) *Error {
	flat := Error{Code: Internal, cause: err}
	if known, ok := errors.AsType[*Error](err); ok {
		flat.Code, flat.Details, flat.TraceID = known.Code, known.Details, known.TraceID
	} else if _, ok := errors.AsType[badInput](err); ok {
		flat.Code = Validation
	} else if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		flat.Code = Unavailable
	}
	flat.Message = err.Error()
	if flat.Details == nil {
		flat.Details = map[string]any{}
	}
	return &flat
}

// Is reports whether err is a failure with the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}
