package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/hibiken/asynq"
	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/fault"
)

// outcome is how a task ended.
type outcome struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  *fault.Error    `json:"error,omitempty"`
}

// obey carries out a verdict.
func (r *run) obey(ctx context.Context, v *verdict) error {
	q := r.worker.queue
	switch v.action {
	case suspend:
		args := []any{r.ID, r.epoch, v.fan, len(v.children)}
		for _, child := range v.children {
			encoded, _ := json.Marshal(child) // Its arguments were JSON already.
			args = append(args, child.ID, child.Kind, string(child.Lane), encoded)
		}
		_, err := q.step(ctx, "suspend", args...)
		return err

	case wait:
		_, job, _, err := q.readTicket(ctx, r.JobID)
		if err != nil {
			return err
		}
		job.State, job.Error = Waiting, r.describe(ctx, v.cause)
		reason, _ := json.Marshal(job.Error) // Details hold only JSON values.
		event, data := r.event(job)
		_, err = q.step(ctx, "wait", r.ID, r.epoch, reason, event, data)
		return err

	case retry, snooze:
		later := &postponement{label: "snoozed", delay: v.delay, counts: v.action == retry}
		if v.cause != nil {
			later.label = string(fault.From(v.cause).Code)
			Log(ctx).Warn("a task will be tried again", zap.Error(v.cause))
		}
		_, _ = q.step(ctx, "postpone", r.ID, r.epoch, later.counts) // Asynq's retry claims it either way.
		return later
	}

	failure := r.describe(ctx, v.cause)
	if err := r.conclude(ctx, outcome{Error: failure}); err != nil {
		return err
	}
	if !r.Journalled && failure.Code != fault.Internal && failure.Code != fault.Unavailable {
		return nil // A query that was refused is nothing for an operator.
	}
	Log(ctx).Warn("a task failed", zap.String("code", string(failure.Code)), zap.String("error", failure.Message))
	return fmt.Errorf("%s: %w", failure.Code, asynq.SkipRetry)
}

func (r *run) describe(ctx context.Context, err error) *fault.Error {
	described := fault.From(err)
	described.TraceID = TraceID(ctx)
	return described
}

// conclude hands a child's outcome to its parent, or ends a job with it.
func (r *run) conclude(ctx context.Context, o outcome) error {
	if !r.isRoot() {
		return r.settle(ctx, o)
	}
	job := r.job(Succeeded)
	if r.Journalled { // Without Redis the counts are lost, but the job still ends.
		_, current, _, _ := r.worker.queue.readTicket(ctx, r.ID)
		job.Progress, job.Retries = current.Progress, current.Retries
	}
	job.Result, job.Error, job.EndedAt = o.Result, o.Error, new(time.Now().UTC())
	if o.Error != nil && errors.Is(o.Error, errCancelled) {
		job.State, job.Error = Cancelled, nil
	} else if o.Error != nil {
		job.State = Failed
	} else {
		job.Progress.Total = max(job.Progress.Total, 1)
		job.Progress.Done = job.Progress.Total
	}
	return r.end(ctx, job)
}

func (r *run) settle(ctx context.Context, o outcome) error {
	if r.isRoot() {
		return nil
	}
	encoded, err := json.Marshal(o)
	if err == nil {
		_, err = r.worker.queue.step(ctx, "settle", r.ID, r.epoch, encoded)
	}
	return err
}

// end stores the receipt first: it is what makes a job end exactly once.
func (r *run) end(ctx context.Context, job Job) (err error) {
	q := r.worker.queue
	if !r.Journalled {
		return q.finish(ctx, r.spec, job)
	}
	if job, err = q.journal.close(ctx, r.spec, job); err != nil {
		return err
	}
	for _, observe := range r.worker.observers {
		if job.State == Cancelled {
			break
		}
		if err := observe(ctx, job); err != nil {
			Log(ctx).Warn("an observer of the job's end failed", zap.Error(err))
		}
	}
	Log(ctx).Info("job ended", zap.String("state", string(job.State)), zap.Duration("took", time.Since(job.CreatedAt)))
	return q.finish(ctx, r.spec, job)
}
