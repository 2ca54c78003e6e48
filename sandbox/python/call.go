package python

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// Call is one function of a plugin, to be run once.
type Call struct {
	Env        Env
	Entrypoint string // a file of the plugin's code
	Function   string
	Context    Context
	Arguments  []any // after the PluginContext
	// Bridge answers what the plugin asks, one request at a time. An error's
	// text is shown to the plugin, under its Code if it is a *Refusal.
	Bridge func(ctx context.Context, method string, params json.RawMessage) (any, error)
	// OffClock names methods during which the wall clock stops. The Bridge must
	// bound their number and their time itself.
	OffClock []string
}

// Context is what a PluginContext knows without asking.
type Context struct {
	PluginID  string         `json:"plugin_id"`
	ProjectID string         `json:"project_id,omitempty"`
	SceneID   string         `json:"scene_id,omitempty"`
	Settings  map[string]any `json:"settings"`
}

// Result is what a call left behind. Printed is set even if it failed.
type Result struct {
	Value   json.RawMessage
	Printed string // the start of its standard output and error
}

// Refusal is a Bridge's error with a code for the plugin to act on.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"-"`
}

func (r *Refusal) Error() string { return r.Message }

// Exception is one that the plugin did not catch. The plugin wrote every field,
// and Traceback may quote anything that it has read.
type Exception struct {
	Type      string `json:"type"` // the nearest built-in or SDK class
	File      string `json:"file"`
	Line      int    `json:"line"`
	Traceback string `json:"traceback"`
}

func (e *Exception) Error() string { return "the plugin raised an exception" }

// ExitError reports a process that ended, or was ended for breaking the
// protocol, before it answered.
type ExitError struct{ Reason string }

func (e *ExitError) Error() string { return "the plugin " + e.Reason }

// UnavailableError says why no plugin can run here.
type UnavailableError struct{ Reason string }

func (e *UnavailableError) Error() string { return e.Reason }

// Run calls a function. The plugin's own failures are an *Exception, an
// *ExitError or a *sandbox.LimitError. Cancelling ctx kills the process.
func (s *Sandbox) Run(ctx context.Context, call Call) (Result, error) {
	return s.perform(ctx, methodCall, call)
}

// Functions imports an entrypoint and lists what it defines that can be called.
func (s *Sandbox) Functions(ctx context.Context, env Env, entrypoint string) ([]string, error) {
	result, err := s.perform(ctx, methodInspect, Call{Env: env, Entrypoint: entrypoint})
	if err != nil {
		return nil, err
	}
	var names []string
	if json.Unmarshal(result.Value, &names) != nil {
		return nil, errProtocol()
	}
	slices.Sort(names)
	return names, nil
}

func (s *Sandbox) perform(ctx context.Context, method string, call Call) (Result, error) {
	from, err := s.enter(ctx)
	if err != nil {
		return Result{}, err
	}
	defer s.chores.Done()
	if err := from.report.refusal(); err != nil && !s.options.Unconfined {
		return Result{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })()
	p, err := s.take(ctx, from)
	if err != nil {
		return Result{}, fmt.Errorf("fork a Python process: %w", err)
	}
	defer s.chores.Go(func() {
		p.discard()
		s.replenish(from)
	})
	return p.run(ctx, method, call, !s.options.Unconfined)
}
