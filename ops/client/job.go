package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/queue"
)

// outagePatience is how long a job is followed through a gateway's absence.
const outagePatience = time.Minute

// Run posts to a job route, and follows the job to its end. Watch, if not nil,
// is shown the job a few times a second.
func (c *Client) Run(ctx context.Context, r Request, watch func(queue.Job)) (job queue.Job, err error) {
	r.Method, r.Query = http.MethodPost, cloned(r.Query)
	r.Query.Set("wait", "200ms")
	if err := c.Do(ctx, r, &job); err != nil {
		return job, err
	}
	return c.Follow(ctx, job, watch)
}

// Follow waits for a job to end, or to need somebody: it returns a waiting job too.
func (c *Client) Follow(ctx context.Context, job queue.Job, watch func(queue.Job)) (queue.Job, error) {
	poll := Request{Method: http.MethodGet, Path: Path("jobs", job.ID), Query: url.Values{"wait": {"2s"}}}
	for heard := time.Now(); !job.State.Ended() && job.State != queue.Waiting; {
		if watch != nil {
			watch(job)
			poll.Query.Set("wait", "200ms")
		}
		var next queue.Job
		err := c.Do(ctx, poll, &next)
		if err == nil {
			job, heard = next, time.Now()
			continue
		}
		if !fault.Is(err, fault.Unavailable) || time.Since(heard) > outagePatience {
			return job, err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return job, ctx.Err()
		}
	}
	return job, nil
}
