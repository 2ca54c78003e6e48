package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
)

// maxChildren bounds one Fan.
const maxChildren = 20_000

var errCancelled = errors.New("the job was cancelled")

// running returns the run of a handler's context. Any other is a bug.
func running(ctx context.Context) *run { return ctx.Value(runKey{}).(*run) }

func (r *run) field(name string) (string, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok := r.fields[name]
	return value, ok
}

// Step calls do once, and gives later runs of the same task its value. That is
// kept in Redis, so it holds ids and counts, and do runs again if Redis is wiped.
func Step[V any](ctx context.Context, name string, do func() (V, error)) (value V, err error) {
	r, field := running(ctx), "step:"+name
	if kept, ok := r.field(field); ok {
		err = json.Unmarshal([]byte(kept), &value)
		return value, err
	}
	if value, err = do(); err != nil {
		return value, err
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return value, fmt.Errorf("encode step %s: %w", name, err)
	}
	r.mu.Lock()
	r.fields[field] = string(encoded)
	r.mu.Unlock()
	_, err = r.worker.queue.step(ctx, "remember", r.ID, r.epoch, field, encoded)
	return value, err
}

// Outcome is how a child ended.
type Outcome[R any] struct {
	Result R
	Err    error
}

// FanOut runs children on any workers, and returns how each ended.
//
// The first time, it returns an error that the handler must return, to give up
// its slot. When the last child has ended the handler runs again, and FanOut
// returns the outcomes of the children that it was first given under this name.
func FanOut[T TaskOf[R], R any](ctx context.Context, name string, children []T) ([]Outcome[R], error) {
	r := running(ctx)
	childID := func(i int) string { return r.ID + "." + name + "." + strconv.Itoa(i) }
	if count, done := r.field("fan:" + name); done {
		total, _ := strconv.Atoi(count)
		outcomes := make([]Outcome[R], total)
		for i := range outcomes {
			kept, _ := r.field("child:" + childID(i))
			outcomes[i].Err = decodeOutcome(kept, &outcomes[i].Result)
		}
		return outcomes, nil
	}
	if len(children) == 0 {
		return nil, nil
	} else if len(children) > maxChildren {
		return nil, fault.New(fault.Validation, "%s would need %d tasks, and the limit is %d", r.Kind, len(children), maxChildren)
	}
	suspension, trace := &verdict{action: suspend, fan: name, children: make([]spec, len(children))}, traceParent(ctx)
	for i, task := range children {
		args, err := encodeArgs(task)
		if err != nil {
			return nil, err
		}
		child := r.spec
		child.ID, child.Kind, child.Lane, child.Args, child.Trace = childID(i), task.Kind(), task.Lane(), args, trace
		suspension.children[i] = child
	}
	return nil, suspension
}

func decodeOutcome(kept string, result any) error {
	var o outcome
	if err := json.Unmarshal([]byte(kept), &o); err != nil {
		return fmt.Errorf("decode a child's outcome: %w", err)
	}
	if o.Error != nil {
		return Permanent(o.Error) // The child has used its retries.
	}
	if o.Result == nil {
		return Permanent(errCancelled)
	}
	return json.Unmarshal(o.Result, result)
}

// Fan is FanOut for children that must all succeed: it fails as the first of
// them that failed.
func Fan[T TaskOf[R], R any](ctx context.Context, name string, children []T) ([]R, error) {
	outcomes, err := FanOut(ctx, name, children)
	results := make([]R, len(outcomes))
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		results[i] = outcome.Result
	}
	return results, err
}

// Child is Fan for one task.
func Child[R any](ctx context.Context, name string, task TaskOf[R]) (result R, err error) {
	results, err := Fan[TaskOf[R], R](ctx, name, []TaskOf[R]{task})
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// Expect adds to the total of the job's progress. Each name counts once for a task.
func Expect(ctx context.Context, name string, total int) {
	running(ctx).advance(ctx, "expect:"+name, Progress{Total: total}, nil)
}

// Advance adds to the work done, and tells subscribers, with details such as
// the ids of scenes. Each name counts once for a task.
func Advance(ctx context.Context, name string, done int, details map[string]any) {
	running(ctx).advance(ctx, "advance:"+name, Progress{Done: done}, details)
}

// advance ignores failure, as progress is only news.
func (r *run) advance(ctx context.Context, name string, by Progress, details map[string]any) {
	if !r.Journalled {
		return
	}
	data := map[string]any{"id": r.JobID, "kind": r.JobKind, "project_id": r.Project, "state": Running}
	if details != nil {
		data["details"] = details
	}
	if encoded, err := json.Marshal(data); err == nil {
		_, _ = r.worker.queue.step(ctx, "advance", r.JobID, r.ID[jobIDLength:]+":"+name, by.Done, by.Total, encoded[:len(encoded)-1])
	}
}

// Project returns the running task's project.
func Project(ctx context.Context) *history.Project {
	r := running(ctx)
	return r.worker.queue.Projects.Open(r.Project)
}

// Once returns the key with which a commit takes effect once, however often
// its task runs. Name tells apart the commits of one task.
func Once(ctx context.Context, name string) (history.Once, error) {
	r := running(ctx)
	once := history.Once{Key: r.ID + ":" + name, Since: r.Since}
	if r.Journalled {
		return once, nil
	}
	var err error
	once.Since, err = Step(ctx, "since", func() (int64, error) {
		head, err := Project(ctx).HeadEntry(ctx)
		return head.Seq, err
	})
	return once, err
}

// PassGate races with cancellation: it fails if the job has been cancelled,
// and otherwise the job no longer can be.
func PassGate(ctx context.Context) error {
	r := running(ctx)
	if !r.Journalled {
		return nil
	}
	won, err := r.worker.queue.journal.passGate(ctx, r.JobID, Succeeded)
	if err == nil && !won {
		return Permanent(errCancelled)
	}
	return err
}

// Commit makes the change that is a job's purpose, once, in its actor's name.
// It races with cancellation: either the job is cancelled and nothing changes,
// or it can no longer be cancelled. A job that commits piece by piece, and may
// be stopped between pieces, uses Once instead.
func Commit(ctx context.Context, change history.Change, edit func(*history.Draft) error) (_ *history.View, err error) {
	r := running(ctx)
	if err := PassGate(ctx); err != nil {
		return nil, err
	}
	if change.Author == "" {
		change.Author = r.Actor
	}
	if change.Once, err = Once(ctx, "commit"); err != nil {
		return nil, err
	}
	return Project(ctx).Commit(ctx, change, edit)
}
