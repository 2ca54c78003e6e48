package scale

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/bench/rig"
)

// usage is round trips to Redis, its commands with those inside scripts, its
// CPU in milliseconds, and the store's reads and writes.
type usage [5]float64

// costs counts what each kind of work asks of Redis and the store, together
// with all that it sets off, less what an idle service asks in the same time.
func costs(s *service, out io.Writer) error {
	const repeats = 20
	worker, err := s.addWorker()
	if err == nil {
		err = s.addBook("book", testbed.Book(1, 25, 2000))
	}
	if err != nil {
		return err
	}
	measure := func(work func() error) (used usage, seconds float64, err error) {
		before, beforeErr := s.usage(worker)
		started := time.Now()
		workErr := errors.Join(work(), s.settle())
		used, err = s.usage(worker)
		for i := range used {
			used[i] -= before[i]
		}
		return used, time.Since(started).Seconds(), errors.Join(beforeErr, workErr, err)
	}
	idle, idleSeconds, err := measure(func() error { time.Sleep(20 * time.Second); return nil })
	row := func(name string, u usage, per float64) {
		fmt.Fprintf(out, "| %s | %.0f | %.0f | %.1f ms | %.1f | %.1f |\n", name, u[0]/per, u[1]/per, u[2]/per, u[3]/per, u[4]/per)
	}
	fmt.Fprintln(out, "| Work, on a book of 100,000 words | Redis round trips | Commands | Redis CPU | Store reads | Store writes |\n|---|---|---|---|---|---|")
	row("An idle second, with one worker", idle, idleSeconds)
	for _, kind := range []struct {
		name string
		run  func(n int) error
	}{
		{"A save, and its critique", func(n int) error { return s.save("book", fmt.Sprint("Mira woke at ", n, ".")) }},
		{"A critique of the unchanged book", func(int) error { return s.succeed(post("book", "critiques", nil)) }},
		{"An EPUB", func(int) error {
			return s.succeed(post("book", "exports", map[string]any{"targets": []string{"epub"}}))
		}},
		{"An import of new text, and its critique", func(n int) error {
			return errors.Join(s.succeed(importOf("book", testbed.Book(uint64(n+2), 25, 2000))), s.succeed(post("book", "critiques", nil)))
		}},
	} {
		used, seconds, failure := measure(func() (err error) {
			for n := 0; n < repeats && err == nil; n++ {
				err = kind.run(n)
			}
			return err
		})
		for i := range used {
			used[i] -= idle[i] * seconds / idleSeconds
		}
		row(kind.name, used, repeats)
		err = cmp.Or(err, failure)
	}
	return err
}

func (s *service) usage(worker *rig.Process) (u usage, err error) {
	u[0], u[1] = s.redisFigure("Stats", "total_reads_processed"), s.redisFigure("Stats", "total_commands_processed")
	u[2] = 1000 * (s.redisFigure("CPU", "used_cpu_sys") + s.redisFigure("CPU", "used_cpu_user"))
	for _, process := range []*rig.Process{s.gateway, worker} {
		address, err := process.Await(`serving metrics","url":"([^"]+)"`)
		if err != nil {
			return u, err
		}
		response, err := http.Get(address)
		if err != nil {
			return u, err
		}
		metrics, err := io.ReadAll(response.Body)
		if response.Body.Close(); err != nil {
			return u, err
		}
		for _, match := range regexp.MustCompile(`galley_store_requests_total\{operation="(\w+)"\} (\S+)`).FindAllStringSubmatch(string(metrics), -1) {
			count, _ := strconv.ParseFloat(match[2], 64)
			if match[1] == "get" || match[1] == "list" {
				u[3] += count
			} else {
				u[4] += count
			}
		}
	}
	return u, nil
}
