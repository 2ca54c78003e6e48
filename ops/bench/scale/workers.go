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
	workers  []int
	env      []string
	projects int
	book     string
	// jobsEach is the size of a batch, for each worker.
	jobsEach int
	job      func(project string, n int) client.Request
}

// slowModel gives each worker two slots on a model that takes a second. Calls
// for one project take turns at its ledger, so the number of projects matters.
func slowModel(projects int) func(*service, io.Writer) error {
	return func(s *service, out io.Writer) error {
		model := scripted.Serve(func(scripted.Request) scripted.Reply {
			time.Sleep(time.Second)
			return scripted.Reply{Text: "Mira woke late."}
		})
		defer model.Close()
		fmt.Fprintf(out, "| Workers | Rewrites a second, on a model that takes 1 s (projects: %d) | Growth |\n|---|---|---|\n", projects)
		return s.grow(out, growth{
			workers: []int{1, 4, 8}, env: append(model.Env("LOCAL"), "GALLEY_MODEL_CONCURRENCY=2"),
			projects: projects, book: "Mira woke at last.", jobsEach: 30,
			job: func(project string, n int) client.Request {
				return post(project, "rewrites", map[string]any{"scene_id": "sc_0001", "instructions": fmt.Sprint("Write variant ", n)})
			},
		})
	}
}

// cpuBound gives each worker one slot for typesetting a novel.
func cpuBound(s *service, out io.Writer) error {
	fmt.Fprintf(out, "| Workers, on %d cores | PDFs of 100,000 words a second | Growth |\n|---|---|---|\n", runtime.NumCPU())
	return s.grow(out, growth{
		workers: []int{1, 2, 4}, env: []string{"GALLEY_CONCURRENCY=1", "GOMAXPROCS=1"},
		projects: 1, book: testbed.Book(1, 25, 2000), jobsEach: 12,
		job: func(project string, _ int) client.Request {
			return post(project, "exports", map[string]any{"targets": []string{"pdf"}})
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
		for n := 0; first == 0 && n < g.projects; n++ {
			if err := s.addBook(fmt.Sprint("book", n), g.book); err != nil {
				return err
			}
		}
		var batch errgroup.Group
		batch.SetLimit(6 * workers)
		started := time.Now()
		for range g.jobsEach * workers {
			request := g.job(fmt.Sprint("book", sent%g.projects), sent)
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
