package ledger

import (
	"slices"
	"time"

	"github.com/galley/galley/artifacts/chat"
)

// These keep an entry small.
const (
	maxHolds = 64
	maxJobs  = 48
)

// settlingTime is how long a hold outlives its call's timeout.
const settlingTime = time.Minute

// Amount is money, in millionths of a dollar, and tokens.
type Amount struct {
	Micros int64 `json:"micros"`
	Tokens int64 `json:"tokens"`
}

// Cost prices the use of a model.
func Cost(price chat.Price, used chat.Usage) Amount { return Amount{price.Micros(used), used.Tokens()} }

// Plus adds two amounts.
func (a Amount) Plus(b Amount) Amount { return Amount{a.Micros + b.Micros, a.Tokens + b.Tokens} }

// USD is the money in dollars.
func (a Amount) USD() float64 { return float64(a.Micros) / 1e6 }

// Hold is the room reserved for an attempt that is under way.
type Hold struct {
	ID    string     `json:"id"`
	Job   string     `json:"job"`
	Key   string     `json:"key,omitempty"`
	Model string     `json:"model"`
	Price chat.Price `json:"price"`
	// Worst may allow less output than was bid.
	Worst   chat.Usage `json:"worst"`
	Expires time.Time  `json:"expires"`
}

// JobUse is what one job tree has used.
type JobUse struct {
	ID    string `json:"id"`
	Calls int    `json:"calls"`
	Spent Amount `json:"spent"`
	// Active is how long the job has had a call under way, up to At.
	Active time.Duration `json:"active_ns"`
	At     time.Time     `json:"at"`
}

// Balance is an entry of the ledger. It holds the whole state.
type Balance struct {
	Spent Amount `json:"spent"`
	Calls int64  `json:"calls"`
	Holds []Hold `json:"holds,omitempty"`
	// Jobs are those that called last, the latest at the end.
	Jobs []JobUse `json:"jobs,omitempty"`
}

// Reserved is the worst case of the calls under way.
func (b Balance) Reserved() (total Amount) {
	for _, hold := range b.Holds {
		total = total.Plus(Cost(hold.Price, hold.Worst))
	}
	return total
}

// Job returns what a job tree has used by now.
func (b Balance) Job(id string, now time.Time) JobUse {
	use := JobUse{ID: id, At: now}
	if at := slices.IndexFunc(b.Jobs, func(j JobUse) bool { return j.ID == id }); at >= 0 {
		use = b.Jobs[at]
	}
	if now.After(use.At) {
		if slices.ContainsFunc(b.Holds, func(h Hold) bool { return h.Job == id }) {
			use.Active += now.Sub(use.At)
		}
		use.At = now
	}
	return use
}

func (b *Balance) open(hold Hold, now time.Time) {
	use := b.Job(hold.Job, now)
	use.Calls++
	b.note(use)
	b.Calls++
	b.Holds = append(b.Holds, hold)
}

func (b *Balance) close(at int, cost Amount, now time.Time) {
	use := b.Job(b.Holds[at].Job, now)
	use.Spent = use.Spent.Plus(cost)
	b.note(use)
	b.Spent = b.Spent.Plus(cost)
	b.Holds = slices.Delete(b.Holds, at, at+1)
}

func (b *Balance) note(use JobUse) {
	b.Jobs = append(slices.DeleteFunc(b.Jobs, func(j JobUse) bool { return j.ID == use.ID }), use)
	b.Jobs = b.Jobs[max(len(b.Jobs)-maxJobs, 0):]
}

// forfeit spends in full the holds that nobody will settle: those that have
// expired, and the one with the given key. The time since their worker died
// is not counted as active.
func (b *Balance) forfeit(now time.Time, key string) {
	for at, hold := range slices.Backward(b.Holds) {
		if now.After(hold.Expires) || key != "" && hold.Key == key {
			b.close(at, Cost(hold.Price, hold.Worst), time.Time{})
		}
	}
}
