package queue

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Tallies are kept by the hour, for a day.
const (
	tallyKey   = "galley:tally:"
	tallyHours = 24
)

// Tally sums up the last day's runs of one kind of task, on all workers.
type Tally struct {
	Kind       string  `json:"kind"`
	Runs       int64   `json:"runs" doc:"A task runs again after its children, and after an error."`
	Failures   int64   `json:"failures"`
	MeanWaitMS float64 `json:"mean_wait_ms"`
	MeanRunMS  float64 `json:"mean_run_ms"`
}

// tallies is what this process has counted and not yet sent, by "MEASURE KIND".
type tallies struct {
	mu     sync.Mutex
	unsent map[string]int64
}

// Count adds a run to the tallies. A worker's heartbeat sends them on.
func (q *Queue) Count(kind string, waited, took time.Duration, failed bool) {
	t := &q.tallies
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unsent == nil {
		t.unsent = map[string]int64{}
	}
	t.unsent["runs "+kind]++
	t.unsent["waited "+kind] += waited.Microseconds()
	t.unsent["took "+kind] += took.Microseconds()
	if failed {
		t.unsent["failures "+kind]++
	}
}

func hourKey(hoursAgo int) string {
	return tallyKey + strconv.FormatInt(time.Now().Unix()/3600-int64(hoursAgo), 10)
}

// sendTallies adds the unsent counts to a pipeline. If that fails they are lost.
func (q *Queue) sendTallies(ctx context.Context, pipeline redis.Pipeliner) {
	q.tallies.mu.Lock()
	unsent := q.tallies.unsent
	q.tallies.unsent = nil
	q.tallies.mu.Unlock()
	for field, count := range unsent {
		pipeline.HIncrBy(ctx, hourKey(0), field, count)
	}
	if len(unsent) > 0 {
		pipeline.Expire(ctx, hourKey(0), (tallyHours+1)*time.Hour)
	}
}

// Tallies returns the last day's, by kind.
func (q *Queue) Tallies(ctx context.Context) ([]Tally, error) {
	pipeline := q.redis.Pipeline()
	q.sendTallies(ctx, pipeline)
	hours := make([]*redis.MapStringStringCmd, tallyHours)
	for i := range hours {
		hours[i] = pipeline.HGetAll(ctx, hourKey(i))
	}
	_, err := pipeline.Exec(ctx)
	sums := map[string]map[string]int64{}
	for _, hour := range hours {
		for field, value := range hour.Val() {
			measure, kind, _ := strings.Cut(field, " ")
			if sums[kind] == nil {
				sums[kind] = map[string]int64{}
			}
			count, _ := strconv.ParseInt(value, 10, 64)
			sums[kind][measure] += count
		}
	}
	list := []Tally{}
	for _, kind := range slices.Sorted(maps.Keys(sums)) {
		sum := sums[kind]
		mean := func(measure string) float64 { return float64(sum[measure]/max(sum["runs"], 1)) / 1000 }
		list = append(list, Tally{kind, sum["runs"], sum["failures"], mean("waited"), mean("took")})
	}
	return list, q.away(err)
}
