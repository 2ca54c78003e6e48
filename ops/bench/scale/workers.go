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

// slowModel gives each worker two slots on a model that takes a second.
func slowModel(s *service, out io.Writer) error {
	model := scripted.Serve(func(scripted.Request) scripted.Reply {
		time.Sleep(time.Second)
		return scripted.Reply{Text: "Mira woke late."}
	})
	defer model.Close()
	fmt.Fprintln(out, "| Workers | Rewrites a second, on a model that takes 1 s | Growth |\n|---|---|---|")
	return s.grow(out, []int{1, 4, 8}, 20, append(model.Env("LOCAL"), "GALLEY_MODEL_CONCURRENCY=2"), "Mira woke at last.", func(n int) client.Request {
		return post("book", "rewrites", map[string]any{"scene_id": "sc_0001", "instructions": fmt.Sprint("Write variant ", n)})
	})
}

// cpuBound gives each worker one slot for typesetting a novel.
func cpuBound(s *service, out io.Writer) error {
	fmt.Fprintf(out, "| Workers, on %d cores | PDFs of 100,000 words a second | Growth |\n|---|---|---|\n", runtime.NumCPU())
	return s.grow(out, []int{1, 2, 4}, 12, []string{"GALLEY_CONCURRENCY=1", "GOMAXPROCS=1"}, testbed.Book(1, 25, 2000), func(int) client.Request {
		return post("book", "exports", map[string]any{"targets": []string{"pdf"}})
	})
}

// grow adds workers step by step, and times a batch of jobs at each.
func (s *service) grow(out io.Writer, steps []int, jobsEach int, env []string, book string, job func(n int) client.Request) error {
	workers, sent, first := 0, 0, 0.0
	for _, step := range steps {
		for ; workers < step; workers++ {
			if _, err := s.addWorker(env...); err != nil {
				return err
			}
		}
		if first == 0 {
			if err := s.addBook("book", book); err != nil {
				return err
			}
		}
		var batch errgroup.Group
		batch.SetLimit(6 * workers)
		started := time.Now()
		for range jobsEach * workers {
			request := job(sent)
			sent++
			batch.Go(func() error { return s.succeed(request) })
		}
		if err := batch.Wait(); err != nil {
			return err
		}
		rate := float64(jobsEach*workers) / time.Since(started).Seconds()
		if first == 0 {
			first = rate
		}
		fmt.Fprintf(out, "| %d | %.2f | %.2f |\n", workers, rate, rate/first)
	}
	return nil
}
