package store

import (
	"context"
	"time"
)

// A process that has just won a slot starts the next race ahead: a rival must
// first read what it missed. So after a streak of wins it pauses for the time
// of a few appends, and the streak is short while a rival is known to write.
const (
	contestedStreak = 8
	lonelyStreak    = 64
	pauseInAppends  = 3
	maxPause        = time.Second
	rivalMemory     = 5 * time.Second
)

// turn lets one writer of a process race at a time. Its holder owns its fields.
type turn struct {
	held chan struct{}

	streak    int
	wonSeq    int64
	wonAt     time.Time
	took      time.Duration
	contested time.Time
}

func (t *turn) take(ctx context.Context) error {
	select {
	case t.held <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	limit := lonelyStreak
	if time.Since(t.contested) < rivalMemory {
		limit = contestedStreak
	}
	pause := min(pauseInAppends*t.took, maxPause)
	if idle := time.Since(t.wonAt); idle >= pause {
		t.streak = 0
	} else if t.streak >= limit {
		t.streak = 0
		time.Sleep(pause - idle)
	}
	return nil
}

func (t *turn) release() { <-t.held }

// won records an append whose winning try began at start.
func (t *turn) won(seq int64, start time.Time) {
	if t.wonAt = time.Now(); t.wonSeq != 0 && seq != t.wonSeq+1 {
		t.contested, t.streak = t.wonAt, 0
	}
	t.wonSeq, t.took, t.streak = seq, t.wonAt.Sub(start), t.streak+1
}
