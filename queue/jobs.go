package queue

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// Job returns a job as it stands, or NotFound. One that has ended can be read
// without Redis.
func (q *Queue) Job(ctx context.Context, id string) (Job, error) {
	_, job, err := q.find(ctx, id)
	return job, err
}

// find also returns the spec of a job that has not ended.
func (q *Queue) find(ctx context.Context, id string) (spec, Job, error) {
	if err := checkJobID(id); err != nil {
		return spec{}, Job{}, err
	}
	of, job, found, redisErr := q.readTicket(ctx, id)
	if found {
		return of, job, redisErr
	}
	of, isOpen, err := q.journal.entry(ctx, id)
	if err != nil {
		return of, job, err
	}
	r, hasEnded, err := q.journal.receipt(ctx, id)
	switch {
	case err != nil || hasEnded:
		return of, r.Job, err
	case !isOpen:
		return of, job, noSuchJob(id)
	case redisErr != nil:
		return of, job, redisErr
	}
	return of, of.job(Queued), q.open(ctx, of, true)
}

// Wait returns a job when it ends, or as it stands once giveUp is closed.
func (q *Queue) Wait(ctx context.Context, id string, giveUp <-chan struct{}) (Job, error) {
	return q.await(ctx, id, giveUp, func() (Job, error) { return q.Job(ctx, id) })
}

// await reads a job whenever it may have ended, until it has or ctx ends.
func (q *Queue) await(ctx context.Context, id string, giveUp <-chan struct{}, read func() (Job, error)) (Job, error) {
	ended, stop := q.signals.bell(topicEnded + id)
	defer stop()
	for {
		job, err := read()
		if err != nil || job.State.Ended() {
			return job, err
		}
		select {
		case <-ended:
		case <-time.After(pollInterval):
		case <-giveUp:
			return read()
		case <-ctx.Done():
			return job, ctx.Err()
		}
	}
}

// Cancel ends a job, and returns it. One that has already ended stays as it
// is; one that has begun to commit its work is a Conflict.
func (q *Queue) Cancel(ctx context.Context, id string) (Job, error) {
	of, job, err := q.find(ctx, id)
	if err != nil || job.State.Ended() {
		return job, err
	}
	job.State, job.Error, job.EndedAt = Cancelled, nil, new(time.Now().UTC())
	ctx = context.WithoutCancel(ctx) // A caller that hangs up must not leave it half done.
	if of.Journalled {
		if won, err := q.journal.passGate(ctx, id, Cancelled); err != nil {
			return job, err
		} else if !won {
			return job, fault.New(fault.Conflict, "job %s is already storing its result, and can no longer be cancelled", id)
		}
		if job, err = q.journal.close(ctx, of, job); err != nil {
			return job, err
		}
	}
	// The receipt is what counts: without these, the reconciler finds it.
	if q.finish(ctx, of, job) == nil {
		_ = q.signals.send(ctx, topicRevoked, "")
	}
	return job, nil
}

// Resume lets a waiting job go on, and returns it.
func (q *Queue) Resume(ctx context.Context, id string) (Job, error) {
	of, job, err := q.find(ctx, id)
	if err != nil {
		return job, err
	}
	if job.State != Waiting {
		return job, fault.New(fault.Conflict, "job %s is %s, not waiting", id, job.State)
	}
	job.State, job.Error = Running, nil
	event, data := of.event(job)
	_, err = q.step(ctx, "resume", id, event, data)
	return job, err
}

// Unfinished returns a project's journalled jobs that have not ended, newest
// first. Any that Redis has forgotten is enqueued again.
func (q *Queue) Unfinished(ctx context.Context, project string) ([]Job, error) {
	ids, err := q.journal.unfinished(ctx, project)
	if err != nil {
		return nil, err
	}
	jobs, err := store.Map(ctx, ids, q.Job)
	jobs = slices.DeleteFunc(jobs, func(job Job) bool { return job.State.Ended() || job.ProjectID != project })
	slices.SortFunc(jobs, func(a, b Job) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return jobs, err
}

// Ended returns up to limit of a project's ended jobs, the latest to end first,
// from the one after the job with id after. It also returns the id to go on from.
func (q *Queue) Ended(ctx context.Context, project, after string, limit int) (jobs []Job, next string, err error) {
	objects, err := q.Store.List(ctx, receiptFolder+shelfOf(project)+"/")
	if err != nil {
		return nil, "", err
	}
	slices.SortStableFunc(objects, func(a, b store.Object) int { return b.Modified.Compare(a.Modified) })
	if after != "" {
		at := slices.IndexFunc(objects, func(o store.Object) bool { return path.Base(o.Key) == after })
		if at < 0 {
			return nil, "", fault.New(fault.Validation, "the cursor is not one of this list's")
		}
		objects = objects[at+1:]
	}
	if len(objects) > limit {
		objects, next = objects[:limit], path.Base(objects[limit-1].Key)
	}
	jobs, err = store.Map(ctx, objects, func(ctx context.Context, object store.Object) (Job, error) {
		r, _, err := q.journal.receipt(ctx, path.Base(object.Key))
		return r.Job, err
	})
	return slices.DeleteFunc(jobs, func(job Job) bool { return job.ID == "" || job.ProjectID != project }), next, err
}
