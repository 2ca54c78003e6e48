// Package boundary decides what Galley does at the turning points of a
// project's life. It does no I/O: a plan holds intentions, and the Overseer
// carries them out under its own checks.
package boundary

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/artifacts/fault"
)

// Kind names a boundary.
type Kind string

// The boundaries.
const (
	SessionStart      Kind = "session_start"
	TaskStart         Kind = "task_start"
	BeforePlanning    Kind = "before_planning"
	BeforeDispatch    Kind = "before_dispatch"
	BeforeCompaction  Kind = "before_compaction"
	AfterCompaction   Kind = "after_compaction"
	RepositoryChanged Kind = "repository_changed"
	SubagentSpawn     Kind = "subagent_spawn"
	SubagentJoin      Kind = "subagent_join"
	UserRemember      Kind = "user_remember"
	UserCorrection    Kind = "user_correction"
	TestFinished      Kind = "test_finished"
	TaskFinished      Kind = "task_finished"
	SessionClose      Kind = "session_close"
)

// Kinds lists every boundary.
func Kinds() []Kind {
	return []Kind{
		SessionStart, TaskStart, BeforePlanning, BeforeDispatch, BeforeCompaction, AfterCompaction, RepositoryChanged,
		SubagentSpawn, SubagentJoin, UserRemember, UserCorrection, TestFinished, TaskFinished, SessionClose,
	}
}

const (
	maxIDBytes = 128
	maxAhead   = 300 * time.Second
)

// Event says that a boundary was reached.
type Event struct {
	ID                  string  `json:"id" doc:"Makes a repeat harmless. At most 128 bytes."`
	Boundary            Kind    `json:"boundary"`
	TraceID             string  `json:"trace_id" doc:"Ties together the events of one piece of work. At most 128 bytes."`
	Sequence            int64   `json:"sequence" doc:"The event's place in its trace, from 0."`
	ObservedAt          float64 `json:"observed_at" doc:"Unix seconds."`
	ExplicitUserRequest bool    `json:"explicit_user_request,omitempty"`
	Success             *bool   `json:"success,omitempty"`
}

// Succeeded reports whether the event says that its work went well.
func (e Event) Succeeded() bool { return e.Success != nil && *e.Success }

// Parse reads and validates an event. Field names must match exactly.
func Parse(body []byte, now time.Time) (Event, error) {
	var event Event
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return event, fault.New(fault.Validation, "a boundary event is one JSON object")
	}
	for _, field := range []struct {
		name, holds string
		into        any
		optional    bool
	}{
		{"id", "a string", &event.ID, false},
		{"boundary", "a string", &event.Boundary, false},
		{"trace_id", "a string", &event.TraceID, false},
		{"sequence", "a whole number", &event.Sequence, false},
		{"observed_at", "a number of Unix seconds", &event.ObservedAt, false},
		{"explicit_user_request", "true or false", &event.ExplicitUserRequest, true},
		{"success", "true or false", &event.Success, true},
	} {
		value, given := fields[field.name]
		delete(fields, field.name)
		if !given || bytes.Equal(value, []byte("null")) {
			if !field.optional {
				return event, invalid(field.name, "is required")
			}
		} else if json.Unmarshal(value, field.into) != nil {
			return event, invalid(field.name, "must be "+field.holds)
		}
	}
	for name := range fields {
		return event, fault.New(fault.Validation, "a boundary event has no field %.40q", name)
	}
	return event, event.Validate(now)
}

// Validate checks the event's values.
func (e Event) Validate(now time.Time) error {
	switch {
	case e.ID == "" || len(e.ID) > maxIDBytes:
		return invalid("id", "must have 1 to 128 bytes")
	case e.TraceID == "" || len(e.TraceID) > maxIDBytes:
		return invalid("trace_id", "must have 1 to 128 bytes")
	case !slices.Contains(Kinds(), e.Boundary):
		var names []string
		for _, kind := range Kinds() {
			names = append(names, string(kind))
		}
		return invalid("boundary", "must be one of "+strings.Join(names, ", "))
	case e.Sequence < 0:
		return invalid("sequence", "cannot be negative")
	case !(e.ObservedAt >= 0): // NaN too.
		return invalid("observed_at", "cannot be below zero")
	case e.ObservedAt > float64(now.Add(maxAhead).UnixMilli())/1000:
		return invalid("observed_at", "is over 300 s ahead of the server's clock; it counts seconds, not milliseconds")
	}
	return nil
}

func invalid(field, why string) error {
	return fault.New(fault.Validation, "the event's %s %s", field, why).With("field", field)
}
