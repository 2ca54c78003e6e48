package scale

import (
	"fmt"
	"io"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/integration/scripted"
	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/client"
)

// growth is work whose rate is measured as workers are added.
type growth struct {
	workers []int
	env     []string
	book    string
	// jobsEach is the size of a batch, for each worker.
	jobsEach int
	job      func(n int) client.Request
}

// slowModel gives each worker two slots on a model that takes a while to reply.
func slowModel(reply time.Duration) func(*service, io.Writer) error {
	return func(s *service, out io.Writer) error {
		model := scripted.Serve(func(scripted.Request) scripted.Reply {
			time.Sleep(reply)
			return scripted.Reply{Text: "Mira woke late."}
		})
		defer model.Close()
		fmt.Fprintf(out, "| Workers | Rewrites a second, on a model that takes %s | Growth |\n|---|---|---|\n", reply)
		return s.grow(out, growth{
			workers: []int{1, 4, 8}, env: append(model.Env("LOCAL"), "GALLEY_MODEL_CONCURRENCY=2"),
			book: "Mira woke at last.", jobsEach: 20,
			job: func(n int) client.Request {
				return post("book", "rewrites", map[string]any{"scene_id": "sc_0001", "instructions": fmt.Sprint("Write variant ", n)})
			},
		})
	}
}

// cpuBound gives each worker one slot for typesetting a novel.
func cpuBound(s *service, out io.Writer) error {
	fmt.Fprintf(out, "| Workers, on %d cores | PDFs of 100,000 words a second | Growth |\n|---|---|---|\n", runtime.NumCPU())
	return s.grow(out, growth{
		workers: []int{1, 2, 4}, env: []string{"GALLEY_CONCURRENCY=1", "GOMAXPROCS=1"},
		book: testbed.Book(1, 25, 2000), jobsEach: 12,
		job: func(int) client.Request {
			return post("book", "exports", map[string]any{"targets": []string{"pdf"}})
		},
	})
}

// grow adds workers step by step, and times a batch of jobs at each.
func (s *service) grow(out io.Writer, g growth) error {
	workers, sent, first := 0, 0, 0.0
	for _, step := range g.workers {
		for ; workers < step; workers++ {
			if _, err := s.addWorker(g.env...); err != nil {
				return err
			}
		}
		if first == 0 {
			if err := s.addBook("book", g.book); err != nil {
				return err
			}
		}
		var batch errgroup.Group
		batch.SetLimit(6 * workers)
		started := time.Now()
		for range g.jobsEach * workers {
			request := g.job(sent)
			sent++
			batch.Go(func() error { return s.succeed(request) })
		}
		if err := batch.Wait(); err != nil {
			return err
		}
		rate := float64(g.jobsEach*workers) / time.Since(started).Seconds()
		if first == 0 {
			first = rate
		}
		fmt.Fprintf(out, "| %d | %.2f | %.2f |\n", workers, rate, rate/first)
	}
	return nil
}
