package ledger_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/ledger"
	"github.com/galley/galley/artifacts/store"
)

// claim costs 100 millionths for its input and up to 900 for its output.
func claim(job string) ledger.Claim {
	return ledger.Claim{Job: job, Bid: chat.Bid{Price: chat.Price{In: 1, Out: 1}, Worst: chat.Usage{Input: 100, Output: 900}, MinOutput: 900, Timeout: time.Minute}}
}

func capped(limits ledger.Limits) func(context.Context) (ledger.Limits, error) {
	return func(context.Context) (ledger.Limits, error) { return limits, nil }
}

func micros(n int64) func(context.Context) (ledger.Limits, error) {
	return capped(ledger.Limits{Amount: ledger.Amount{Micros: n}})
}

func fresh() ledger.Ledger { return ledger.Open(store.New(store.NewMemory()), "p") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func settle(t *testing.T, l ledger.Ledger, hold ledger.Hold, input int) {
	t.Helper()
	if _, _, err := l.Settle(t.Context(), hold, chat.Usage{Input: input}); err != nil {
		t.Error(err)
	}
}

func TestRacingClaimsFillTheCapAndNeverPassIt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const hard = 20_000
		backend := store.NewMemory()
		workers := []ledger.Ledger{ledger.Open(store.New(backend), "p"), ledger.Open(store.New(backend), "p")}
		var served atomic.Int64
		var calls sync.WaitGroup
		for i := range 200 {
			calls.Go(func() {
				hold, err := workers[i%2].Reserve(t.Context(), claim(fmt.Sprint("job", i)), micros(hard))
				if err != nil {
					if !fault.Is(err, fault.BudgetExceeded) {
						t.Error(err)
					}
					return
				}
				time.Sleep(time.Duration(i%7) * time.Second)
				served.Add(150)
				settle(t, workers[i%2], hold, 150)
			})
		}
		calls.Wait()
		entries := store.OpenLog[ledger.Balance](store.New(backend), "projects/p/ledger/")
		last, head, _ := entries.Head(t.Context())
		for _, entry := range must(entries.Range(t.Context(), 1, last)) {
			if total := entry.Spent.Plus(entry.Reserved()).Micros; total > hard {
				t.Fatalf("an entry commits %d", total)
			}
		}
		if head.Spent.Micros != served.Load() || head.Spent.Micros <= hard-1000 || len(head.Holds) != 0 {
			t.Errorf("spent %d, served %d, %d holds left", head.Spent.Micros, served.Load(), len(head.Holds))
		}
	})
}

func TestACallWaitsForOthersToSettle(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l, start := fresh(), time.Now()
		first := must(l.Reserve(t.Context(), claim("a"), micros(1500)))
		time.AfterFunc(10*time.Second, func() { settle(t, l, first, 10) })
		must(l.Reserve(t.Context(), claim("b"), micros(1500)))
		if waited := time.Since(start); waited < 10*time.Second || waited > 11*time.Second {
			t.Errorf("waited %s", waited)
		}
	})
}

func TestAHoldSettlesOnce(t *testing.T) {
	t.Parallel()
	l := fresh()
	hold := must(l.Reserve(t.Context(), claim("a"), micros(1000)))
	settle(t, l, hold, 70)
	settle(t, l, hold, 5)
	if balance := must(l.Balance(t.Context())); balance.Spent != (ledger.Amount{Micros: 70, Tokens: 70}) || balance.Calls != 1 {
		t.Errorf("%+v", balance)
	}
}

func TestWhatIsNeverSettledStaysSpent(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l, retried := fresh(), claim("a")
		retried.Key = "task"
		lost := must(l.Reserve(t.Context(), retried, micros(9000)))
		must(l.Reserve(t.Context(), retried, micros(9000)))
		settle(t, l, lost, 1)
		if balance := must(l.Balance(t.Context())); balance.Spent.Micros != 1000 || balance.Reserved().Micros != 1000 {
			t.Errorf("after a takeover: %+v", balance)
		}
		time.Sleep(time.Hour)
		if balance := must(l.Balance(t.Context())); balance.Spent.Micros != 2000 || len(balance.Holds) != 0 || balance.Job("a", time.Now()).Active != 0 {
			t.Errorf("after expiry: %+v", balance)
		}
	})
}

func TestTheLastCallGetsWhatIsLeft(t *testing.T) {
	t.Parallel()
	modest := claim("a")
	modest.MinOutput = 200
	for room, want := range map[int64]int{1000: 900, 999: 899, 450: 350, 300: 200} {
		if hold := must(fresh().Reserve(t.Context(), modest, micros(room))); hold.Worst.Output != want {
			t.Errorf("with %d left, the output is %d", room, hold.Worst.Output)
		}
	}
	if _, err := fresh().Reserve(t.Context(), modest, micros(299)); !fault.Is(err, fault.BudgetExceeded) {
		t.Error(err)
	}
}

func TestEachCapStopsFreeCallsButMoneyDoesNot(t *testing.T) {
	t.Parallel()
	for name, limits := range map[string]ledger.Limits{
		"hard_tokens":            {Amount: ledger.Amount{Tokens: 1250}},
		"model_calls_per_job":    {CallsPerJob: 3},
		"active_seconds_per_job": {ActivePerJob: 25 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			l, free := fresh(), claim("a")
			free.Price = chat.Price{}
			for range 3 {
				hold := must(l.Reserve(t.Context(), free, capped(limits)))
				time.Sleep(10 * time.Second)
				settle(t, l, hold, 100)
				time.Sleep(time.Hour)
			}
			if _, err := l.Reserve(t.Context(), free, capped(limits)); !fault.Is(err, fault.BudgetExceeded) || fault.From(err).Details["limit"] != name {
				t.Errorf("%s: %v", name, err)
			}
			free.Job = "b"
			if _, err := l.Reserve(t.Context(), free, capped(limits)); (err != nil) != (name == "hard_tokens") {
				t.Errorf("%s, another job: %v", name, err)
			}
		})
	}
}
