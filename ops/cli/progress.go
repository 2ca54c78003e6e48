package cli

import (
	"context"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/queue"
)

// runJob posts to a job route, shows progress on a terminal, and decodes the
// result. An interrupt cancels the job.
func (c *call) runJob(server *client.Client, request client.Request, result any) error {
	watch, done := progressBar()
	job, err := server.Run(c.ctx, request, watch)
	done()
	if c.ctx.Err() != nil && job.ID != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), 5*time.Second)
		defer cancel()
		if err := server.Post(ctx, client.Path("jobs", job.ID, "cancel"), nil, nil); err != nil {
			c.note("job %s goes on: %v", job.ID, err)
		}
	}
	if err != nil {
		return err
	}
	return job.Decode(result)
}

// progressBar returns a nil watch unless standard error is a terminal.
func progressBar() (watch func(queue.Job), done func()) {
	if !isTerminal(os.Stderr) {
		return nil, func() {}
	}
	var bar *progressbar.ProgressBar
	watch = func(job queue.Job) {
		if bar == nil {
			bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(job.Kind),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetRenderBlankState(true))
		}
		bar.ChangeMax(max(job.Progress.Total, job.Progress.Done+1))
		_ = bar.Set(job.Progress.Done) // A bar that cannot be drawn stops nothing.
	}
	return watch, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
