package ledger

import (
	"errors"
	"sort"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
)

var errCrowded = errors.New("other calls have to settle first")

// Limits are the hard caps on a project. Zero Micros allows only free calls;
// any other zero means no cap.
type Limits struct {
	Amount
	CallsPerJob  int
	ActivePerJob time.Duration
}

// Covers reports whether cost can be added to spent. A free call is never
// refused for want of money.
func (l Limits) Covers(spent, cost Amount) bool {
	total := spent.Plus(cost)
	return (cost.Micros == 0 || total.Micros <= l.Micros) && (l.Tokens == 0 || total.Tokens <= l.Tokens)
}

// grant returns the use to hold for a claim. It lowers the output only when no
// other call is left that could free some room.
func (l Limits) grant(balance Balance, claim Claim, now time.Time) (chat.Usage, error) {
	if err := l.admit(balance.Job(claim.Job, now)); err != nil {
		return chat.Usage{}, err
	}
	with := func(output int) chat.Usage { return chat.Usage{Input: claim.Worst.Input, Output: output} }
	least := Cost(claim.Price, with(claim.MinOutput))
	switch {
	case !l.Covers(balance.Spent, least):
		return chat.Usage{}, l.Exceeded(balance.Spent, least)
	case len(balance.Holds) < maxHolds && l.Covers(balance.Spent.Plus(balance.Reserved()), Cost(claim.Price, claim.Worst)):
		return claim.Worst, nil
	case len(balance.Holds) > 0:
		return chat.Usage{}, errCrowded
	}
	tooMuch := sort.Search(claim.Worst.Output, func(output int) bool { return !l.Covers(balance.Spent, Cost(claim.Price, with(output))) })
	return with(tooMuch - 1), nil
}

func (l Limits) admit(job JobUse) error {
	switch {
	case l.CallsPerJob > 0 && job.Calls >= l.CallsPerJob:
		return fault.New(fault.BudgetExceeded, "the job has made %d model calls, the most that limits.model_calls_per_job allows", job.Calls).
			With("limit", "model_calls_per_job")
	case l.ActivePerJob > 0 && job.Active >= l.ActivePerJob:
		return l.OutOfTime()
	}
	return nil
}

// OutOfTime is the error of a job that has reached ActivePerJob.
func (l Limits) OutOfTime() error {
	return fault.New(fault.BudgetExceeded, "the job has been active for %s, the most that limits.active_seconds_per_job allows", l.ActivePerJob).
		With("limit", "active_seconds_per_job")
}

// Exceeded is the error for a cost that the limits do not cover.
func (l Limits) Exceeded(spent, cost Amount) *fault.Error {
	if l.Tokens > 0 && spent.Tokens+cost.Tokens > l.Tokens {
		return fault.New(fault.BudgetExceeded, "the project has used %d of its %d tokens, and the next model call could take %d; raise budget.hard_tokens to go on",
			spent.Tokens, l.Tokens, cost.Tokens).With("limit", "hard_tokens").With("spent_tokens", spent.Tokens)
	}
	return fault.New(fault.BudgetExceeded, "the project has spent $%.4f of its $%.4f, and the next model call could cost $%.4f; raise budget.hard_usd to go on",
		spent.USD(), l.USD(), cost.USD()).With("limit", "hard_usd").With("spent_usd", spent.USD())
}
