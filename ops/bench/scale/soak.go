package scale

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/bench/rig"
)

// soak has an author save, critique, export and reconnect twice a second.
func soak(s *service, minutes int, out io.Writer) error {
	worker, err := s.addWorker()
	if err == nil {
		err = s.addBook("book", testbed.Book(1, 5, 1000))
	}
	_, scene, _ := strings.Cut(testbed.Book(2, 1, 500), "# Chapter 1\n")
	fmt.Fprintln(out, "| Minute | Rounds | Gateway | Worker and subprocesses | Redis | Keys |\n|---|---|---|---|---|---|")
	pace, rounds := time.NewTicker(500*time.Millisecond), 0
	defer pace.Stop()
	for minute := 1; minute <= minutes && err == nil; minute++ {
		for end := time.Now().Add(time.Minute); err == nil && (<-pace.C).Before(end); rounds++ {
			ctx, hangUp := context.WithCancel(context.Background())
			_, err = s.api.Subscribe(ctx, "book", "")
			err = errors.Join(err, s.save("book", fmt.Sprint(scene, "\n\nThat was edit ", rounds, ".")),
				s.succeed(post("book", "critiques", nil)), s.succeed(post("book", "exports", map[string]any{"targets": []string{"epub"}})))
			hangUp()
		}
		fmt.Fprintf(out, "| %d | %d | %.0f MB | %.0f MB | %.1f MB | %d |\n", minute, rounds, rig.ResidentMB(s.gateway.Pid), rig.ResidentMB(worker.Pid),
			s.redisFigure("Memory", "used_memory")/1e6, s.redis.DBSize(context.Background()).Val())
	}
	return err
}

func (s *service) redisFigure(section, name string) float64 {
	figure, _ := strconv.ParseFloat(s.redis.InfoMap(context.Background()).Item(section, name), 64)
	return figure
}
