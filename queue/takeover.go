package queue

import (
	"context"
	"errors"

	"github.com/hibiken/asynq"
	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// maxTakeovers is how often in a row a task may lose its worker.
const maxTakeovers = 4

// countTakeover notes in the store, where a crash of Redis cannot lose it, that
// an interrupted task starts again. Calling survived clears the count.
func (r *run) countTakeover(ctx context.Context) (survived func(), err error) {
	s, folder := r.worker.queue.Store, takeoverFolder+shortHash(32, r.ID)+"/"
	earlier, err := r.worker.queue.journal.ids(ctx, folder)
	if err != nil {
		return nil, err
	}
	if len(earlier) >= maxTakeovers {
		return nil, Permanent(fault.New(fault.Internal, "%s lost its worker %d times in a row, and may be what kills it", r.Kind, len(earlier)+1))
	}
	Log(ctx).Info("taking over an interrupted task")
	return func() {
		// What is left behind expires with the job's other records.
		_ = store.Each(context.WithoutCancel(ctx), append(earlier, r.epoch), func(ctx context.Context, _ int, name string) error {
			return s.Delete(ctx, folder+name)
		})
	}, s.Put(ctx, folder+r.epoch, nil)
}

// archivedMark is the Asynq result of a task that failed for good. It tells an
// operator's rerun from a delivery that merely came late.
const archivedMark = "failed"

// rerunIfAsked starts a failed job afresh when an operator runs one of its
// archived tasks from the dashboard. The failed job's receipt stands.
func (q *Queue) rerunIfAsked(ctx context.Context, d delivery) error {
	lane, _ := asynq.GetQueueName(ctx)
	info, err := q.inspector.GetTaskInfo(lane, d.asynqID())
	if errors.Is(err, asynq.ErrTaskNotFound) || errors.Is(err, asynq.ErrQueueNotFound) {
		return nil
	} else if err != nil || string(info.Result) != archivedMark || len(d.Ticket) < jobIDLength {
		return q.away(err)
	}
	job, err := q.Rerun(ctx, d.Ticket[:jobIDLength])
	if fault.Is(err, fault.Unavailable) {
		return err
	}
	q.Log.Info("rerun from the dashboard", zap.String("task_id", d.Ticket), zap.String("job_id", job.ID), zap.Error(err))
	return nil
}

// Rerun submits a failed job's task as a new job. Asking twice gives the same one.
func (q *Queue) Rerun(ctx context.Context, id string) (Job, error) {
	if _, err := q.Job(ctx, id); err != nil {
		return Job{}, err
	}
	r, _, err := q.journal.receipt(ctx, id)
	if err != nil {
		return Job{}, err
	}
	if r.Spec == nil {
		return Job{}, fault.New(fault.Conflict, "job %s has not failed, so there is nothing to run again", id)
	}
	again := *r.Spec
	again.ID, again.CreatedAt = newJobID(again.Project, "rerun:"+id), q.Projects.Now().UTC()
	again.JobID = again.ID
	if earlier, found, err := q.repeated(ctx, again); found || err != nil {
		return earlier, err
	}
	return q.submit(ctx, again)
}
