package store_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/galley/galley/artifacts/store"
	"github.com/galley/galley/integration/testbed"
)

func count(_ int64, head int) (int, error) { return head + 1, nil }

func TestRacingAppendsAreDenseAndNoneIsLost(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, open func() store.Backend) {
		var writers sync.WaitGroup
		for range 4 {
			log := store.OpenLog[int](store.New(open()), "log/")
			for range 4 {
				writers.Go(func() {
					for range 4 {
						if seq, entry, err := log.Append(t.Context(), count); err != nil || seq != int64(entry) {
							t.Errorf("entry %d is %d: %v", seq, entry, err)
						}
					}
				})
			}
		}
		writers.Wait()
		if seq, head, err := store.OpenLog[int](store.New(open()), "log/").Head(t.Context()); seq != 64 || head != 64 {
			t.Fatalf("the head is %d, at %d: %v", head, seq, err)
		}
	})
}

func TestFindingTheHeadIsCheap(t *testing.T) {
	t.Parallel()
	memory, requests := store.NewMemory(), 0
	counted := testbed.Faulty{Backend: memory, Around: func(_ testbed.Call, do func() error) error {
		requests++
		return do()
	}}
	writer := store.OpenLog[int](store.New(memory), "log/")
	for length := range int64(300) {
		reader := store.OpenLog[int](store.New(counted), "log/")
		for _, most := range []int{19, 1} { // Cold, then warm.
			requests = 0
			if seq, _, err := reader.Head(t.Context()); seq != length || err != nil || requests > most {
				t.Fatalf("of %d entries, found %d in %d requests: %v", length, seq, requests, err)
			}
		}
		_, _, err := writer.Append(t.Context(), count)
		check(err)
	}
}

func TestOnlyADamagedHeadStopsALog(t *testing.T) {
	t.Parallel()
	memory := store.NewMemory()
	log := store.OpenLog[int](store.New(memory), "log/")
	for range 9 {
		_, _, err := log.Append(t.Context(), count)
		check(err)
	}
	for seq := int64(1); seq <= 9; seq++ {
		testbed.FlipBit(t, memory, log.Key(seq), 130)
		head, _, err := store.OpenLog[int](store.New(memory), "log/").Head(t.Context())
		if seq < 9 && head != 9 || seq == 9 && !errors.Is(err, store.ErrDamaged) {
			t.Errorf("with entries up to %d damaged, the head is %d: %v", seq, head, err)
		}
	}
}

func TestARefusedAppendStoresNothing(t *testing.T) {
	t.Parallel()
	memory, refusal := store.NewMemory(), errors.New("no")
	log := store.OpenLog[int](store.New(memory), "log/")
	for given, want := range map[error]error{refusal: refusal, store.ErrUnchanged: nil} {
		if _, _, err := log.Append(t.Context(), func(int64, int) (int, error) { return 1, given }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if stored := must(memory.List(t.Context(), "")); len(stored) > 0 {
		t.Errorf("stored %v", stored)
	}
}

func TestABusyProcessDoesNotStarveAnother(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const latency = 10 * time.Millisecond
		distant := testbed.Faulty{Backend: store.NewMemory(), Around: func(_ testbed.Call, do func() error) error {
			time.Sleep(latency)
			return do()
		}}
		var writers sync.WaitGroup
		var longest atomic.Int64
		for range 2 {
			log, own := store.OpenLog[int](store.New(distant), "log/"), new(atomic.Int64)
			for range 8 {
				writers.Go(func() {
					for range 100 {
						start := time.Now()
						if seq, _, err := log.Append(t.Context(), func(seq int64, head int) (int, error) {
							time.Sleep(latency) // A commit uploads its content,
							if seq != own.Load() {
								time.Sleep(latency) // once it has read what a rival wrote.
							}
							return count(seq, head)
						}); err != nil {
							t.Error(err)
						} else {
							own.Store(seq)
						}
						longest.Store(max(longest.Load(), int64(time.Since(start))))
					}
				})
			}
		}
		writers.Wait()
		if waited := time.Duration(longest.Load()); waited > 600*latency {
			t.Errorf("a writer waited for %d round trips", waited/latency)
		}
	})
}
