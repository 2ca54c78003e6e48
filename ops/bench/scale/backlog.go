package scale

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/bench/rig"
)

// backlog times the critique of one changed scene, alone and while another
// project has fifty different novels to import and critique.
func backlog(s *service, out io.Writer) error {
	ctx := context.Background()
	if _, err := s.addWorker(); err != nil {
		return err
	}
	if err := errors.Join(s.addBook("author", testbed.Book(1, 25, 2000)), s.addBook("flood", "Mira woke.")); err != nil {
		return err
	}
	_, scene, _ := strings.Cut(testbed.Book(2, 1, 1000), "# Chapter 1\n")
	edits := 0
	sample := func(more func(samples int) bool) (times []time.Duration, err error) {
		for ; err == nil && more(len(times)); edits++ {
			if err = s.save("author", fmt.Sprint(scene, "\n\nThat was edit ", edits, ".")); err == nil {
				started := time.Now()
				err = s.succeed(post("author", "critiques", map[string]any{"scene_ids": []string{"sc_0001"}}))
				times = append(times, time.Since(started))
			}
			time.Sleep(50 * time.Millisecond)
		}
		return times, err
	}
	idle, err := sample(func(samples int) bool { return samples < 200 })
	for book := uint64(0); book < 50 && err == nil; book++ {
		err = errors.Join(s.api.Do(ctx, importOf("flood", testbed.Book(10+book, 25, 2000)), nil), s.api.Do(ctx, post("flood", "critiques", nil), nil))
	}
	if err != nil {
		return err
	}
	busy, err := sample(func(int) bool { return s.unfinished() > 0 })
	if err != nil || len(busy) == 0 {
		return fmt.Errorf("no critique was timed under the backlog: %w", err)
	}
	fmt.Fprintln(out, "| Critique of a 2,000-word scene | Samples | p50 | p99 |\n|---|---|---|---|")
	for i, times := range [][]time.Duration{idle, busy} {
		fmt.Fprintf(out, "| %s | %d | %s | %s |\n", []string{"Idle", "Under another project's 50 books"}[i], len(times),
			rig.Millis(rig.Percentile(times, 0.5)), rig.Millis(rig.Percentile(times, 0.99)))
	}
	return nil
}
