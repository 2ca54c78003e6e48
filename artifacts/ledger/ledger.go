// Package ledger keeps what each project has spent on models. A call reserves
// its worst case before it is sent and settles to its real use after, each by
// one entry in a store log, so racing workers cannot pass a cap together and
// nothing depends on Redis.
package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

// How often a call that is waiting for room looks again.
const (
	firstPause = 5 * time.Millisecond
	lastPause  = 250 * time.Millisecond
)

// Ledger is a cheap handle on one project's spending.
type Ledger struct{ log store.Log[Balance] }

// Open returns a project's ledger.
func Open(s *store.Store, project string) Ledger {
	return Ledger{store.OpenLog[Balance](s, history.Folder(project)+"ledger/")}
}

// Balance returns the ledger as it is now.
func (l Ledger) Balance(ctx context.Context) (Balance, error) {
	_, balance, err := l.log.Head(ctx)
	balance.forfeit(time.Now(), "")
	return balance, err
}

// Claim asks for room for one attempt.
type Claim struct {
	chat.Bid
	// Job is the root of the job tree that makes the call.
	Job string
	// Key is shared only with the same call in an earlier run of the same
	// task, whose hold nobody is left to settle. It may be empty.
	Key string
}

// Reserve holds a claim's worst case. While other holds are in the way it
// waits, and asks for the limits anew each time; it refuses with
// BUDGET_EXCEEDED only what settling cannot make room for.
func (l Ledger) Reserve(ctx context.Context, claim Claim, limits func(context.Context) (Limits, error)) (Hold, error) {
	hold := Hold{ID: rand.Text()[:16], Job: claim.Job, Key: claim.Key, Model: claim.Model, Price: claim.Price}
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		caps, err := limits(ctx)
		if err != nil {
			return Hold{}, err
		}
		_, _, err = l.log.Append(ctx, func(_ int64, balance Balance) (_ Balance, err error) {
			now := time.Now().UTC()
			balance.forfeit(now, claim.Key)
			if hold.Worst, err = caps.grant(balance, claim, now); err != nil {
				return balance, err
			}
			hold.Expires = now.Add(claim.Timeout + settlingTime)
			balance.open(hold, now)
			return balance, nil
		})
		if !errors.Is(err, errCrowded) {
			return hold, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return Hold{}, ctx.Err()
		}
	}
}

// Settle replaces a hold by the call's real use, and returns the total spent
// before and after. A hold settles once: after that, or once it has been
// forfeited, Settle changes nothing.
func (l Ledger) Settle(ctx context.Context, hold Hold, used chat.Usage) (before, after Amount, err error) {
	_, balance, err := l.log.Append(ctx, func(_ int64, balance Balance) (Balance, error) {
		before = balance.Spent
		at := slices.IndexFunc(balance.Holds, func(h Hold) bool { return h.ID == hold.ID })
		if at < 0 {
			return balance, store.ErrUnchanged
		}
		balance.close(at, Cost(hold.Price, used), time.Now().UTC())
		return balance, nil
	})
	return before, balance.Spent, err
}
