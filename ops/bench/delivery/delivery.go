// Package delivery compares Galley's queue with stock Asynq on one real Redis:
// how soon an idle worker starts a task, and how many empty tasks it moves.
package delivery

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/bench/rig"
	"github.com/galley/galley/queue"
)

const slots = 8

// contender is a queue with a running worker.
type contender interface {
	// send enqueues one task, whose handler signals on started.
	send(ctx context.Context) error
	// move runs so many empty tasks, and returns when all have run.
	move(ctx context.Context, count int) error
	close()
}

type result struct {
	waits               []time.Duration
	dequeues, idleTotal float64
	rate, commands      float64
}

// Run prints the comparison.
func Run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("delivery", flag.ExitOnError)
	samples, tasks := flags.Int("samples", 30, "idle deliveries to time"), flags.Int("tasks", 10_000, "empty tasks to move")
	_ = flags.Parse(args) // It exits on an error.

	stock, err := measure(startStock, 1, *samples, *tasks)
	if err != nil {
		return err
	}
	galley, err := measure(startGalley, len(queue.Lanes()), *samples, *tasks)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "| | Stock Asynq | Galley | Ratio |\n|---|---|---|---|")
	for _, share := range []float64{0.5, 0.99} {
		before, after := rig.Percentile(stock.waits, share), rig.Percentile(galley.waits, share)
		fmt.Fprintf(out, "| Idle enqueue to handler, p%.0f | %s | %s | %.0f times sooner |\n", 100*share, rig.Millis(before), rig.Millis(after), before.Seconds()/after.Seconds())
	}
	fmt.Fprintf(out, "| Idle dequeues a second, per queue | %.1f | %.1f | |\n", stock.dequeues, galley.dequeues)
	fmt.Fprintf(out, "| Idle scripts a second, in all | %.1f | %.1f | |\n", stock.idleTotal, galley.idleTotal)
	fmt.Fprintf(out, "| Empty tasks a second | %.0f | %.0f | %.2f |\n", stock.rate, galley.rate, galley.rate/stock.rate)
	fmt.Fprintf(out, "| Scripts per task | %.1f | %.1f | |\n", stock.commands, galley.commands)
	return nil
}

func measure(start func(address string, started chan<- time.Time) (contender, error), lanes, samples, tasks int) (r result, err error) {
	server, err := testbed.StartRedis()
	if err != nil {
		return r, err
	}
	defer server.Remove()
	ctx, started := context.Background(), make(chan time.Time, 1)
	observer := redis.NewClient(&redis.Options{Addr: server.Addr})
	defer observer.Close()
	c, err := start(server.Addr, started)
	if err != nil {
		return r, err
	}
	defer c.close()

	for range samples {
		time.Sleep(100*time.Millisecond + rand.N(time.Second)) // Any moment of a poll's cycle.
		sent := time.Now()
		if err := c.send(ctx); err != nil {
			return r, err
		}
		r.waits = append(r.waits, (<-started).Sub(sent))
	}

	const idle = 10 * time.Second
	time.Sleep(time.Second)
	observer.ConfigResetStat(ctx)
	time.Sleep(idle)
	// Only the dequeue script pops from one list to another.
	r.dequeues, r.idleTotal = calls(ctx, observer, "rpoplpush")/idle.Seconds()/float64(lanes), calls(ctx, observer, "evalsha")/idle.Seconds()

	observer.ConfigResetStat(ctx)
	began := time.Now()
	err = c.move(ctx, tasks)
	r.rate, r.commands = float64(tasks)/time.Since(began).Seconds(), calls(ctx, observer, "evalsha")/float64(tasks)
	return r, err
}

func calls(ctx context.Context, observer *redis.Client, command string) float64 {
	_, rest, _ := strings.Cut(observer.Info(ctx, "commandstats").Val(), "cmdstat_"+command+":calls=")
	digits, _, _ := strings.Cut(rest, ",")
	count, _ := strconv.ParseFloat(digits, 64)
	return count
}
