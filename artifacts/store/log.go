package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/galley/galley/artifacts/fault"
)

// maxAppendTries bounds how often one writer may lose the race for a slot.
const maxAppendTries = 200

// ErrUnchanged, returned by Append's function, leaves the log as it is.
var ErrUnchanged = errors.New("nothing to append")

// Log is a sequence of small entries, numbered densely from 1. An entry is
// created only if absent and never deleted, so two writers cannot both win a
// slot and a stalled one cannot win a freed slot. A Log is a cheap handle.
type Log[T any] struct {
	store  *Store
	folder string
}

// logState is what a process remembers of one log. Forgetting it costs time,
// not correctness.
type logState struct {
	turn turn

	mu   sync.Mutex
	seq  int64
	body []byte
}

// OpenLog returns the log kept below folder, which ends in a slash.
func OpenLog[T any](s *Store, folder string) Log[T] { return Log[T]{s, folder} }

// Key names the object that holds an entry.
func (l Log[T]) Key(seq int64) string { return LogKey(l.folder, seq) }

// LogKey is Key for the log below folder.
func LogKey(folder string, seq int64) string { return fmt.Sprintf("%s%012d", folder, seq) }

// Get returns one entry, or ErrNotFound.
func (l Log[T]) Get(ctx context.Context, seq int64) (entry T, err error) {
	err = l.store.GetJSON(ctx, l.Key(seq), &entry)
	return entry, err
}

// Range returns the entries from first to last, both included.
func (l Log[T]) Range(ctx context.Context, first, last int64) ([]T, error) {
	var seqs []int64
	for seq := first; seq <= last; seq++ {
		seqs = append(seqs, seq)
	}
	return Map(ctx, seqs, l.Get)
}

// Head returns the newest entry and its number, or zero values for an empty
// log. The entry is the caller's to change.
func (l Log[T]) Head(ctx context.Context) (int64, T, error) {
	var head T
	seq, body, err := l.findHead(ctx)
	if err != nil || seq == 0 {
		return 0, head, err
	}
	if err := json.Unmarshal(body, &head); err != nil {
		return 0, head, fmt.Errorf("decode %s: %w", l.Key(seq), err)
	}
	return seq, head, nil
}

// findHead reads on from the remembered position in doubling steps, then
// bisects. A log that has not grown costs one request.
func (l Log[T]) findHead(ctx context.Context) (int64, []byte, error) {
	state := l.state()
	state.mu.Lock()
	seq, body := state.seq, state.body
	state.mu.Unlock()

	var damage error // Of the entry at seq. It matters only if that is the head.
	for step, absent := int64(1), int64(0); absent != seq+1; step *= 2 {
		next := seq + max(step/2, 1)
		if absent != 0 {
			next = (seq + absent) / 2
		}
		found, err := l.store.Get(ctx, l.Key(next))
		switch {
		case errors.Is(err, ErrNotFound):
			absent = next
		case err == nil, errors.Is(err, ErrDamaged):
			seq, body, damage = next, found, err
		default:
			return 0, nil, err
		}
	}
	if damage != nil {
		return 0, nil, damage
	}
	state.remember(seq, body)
	return seq, body, nil
}

// Append adds the entry that next makes from the head, and returns it with its
// number. If another writer gets there first, next runs again on the new head,
// so it checks its preconditions each time. After ErrUnchanged, Append returns
// the head as next left it.
func (l Log[T]) Append(ctx context.Context, next func(seq int64, head T) (T, error)) (int64, T, error) {
	var none T
	state := l.state()
	if err := state.turn.take(ctx); err != nil {
		return 0, none, err
	}
	defer state.turn.release()
	for try := range maxAppendTries {
		start := time.Now()
		seq, head, err := l.Head(ctx)
		if err != nil {
			return 0, none, err
		}
		entry, err := next(seq, head)
		if errors.Is(err, ErrUnchanged) {
			return seq, head, nil
		} else if err != nil {
			return 0, none, err
		}
		body, err := json.Marshal(entry)
		if err != nil {
			return 0, none, fmt.Errorf("encode %s: %w", l.Key(seq+1), err)
		}
		if err := l.store.Create(ctx, l.Key(seq+1), body); err == nil {
			state.remember(seq+1, body)
			state.turn.won(seq+1, start)
			return seq + 1, entry, nil
		} else if !errors.Is(err, ErrExists) {
			return 0, none, err
		}
		time.Sleep(rand.N(time.Duration(min(try+1, 10)) * time.Millisecond)) // Falls out of step with the rival.
	}
	return 0, none, fault.New(fault.Unavailable, "too many writers at once; try again")
}

func (l Log[T]) state() *logState {
	if state, ok := l.store.logs.Get(l.folder); ok {
		return state
	}
	state := &logState{turn: turn{held: make(chan struct{}, 1)}}
	if rival, found, _ := l.store.logs.PeekOrAdd(l.folder, state); found {
		return rival
	}
	return state
}

func (s *logState) remember(seq int64, body []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seq > s.seq {
		s.seq, s.body = seq, body
	}
}

// LogHeads finds the logs among listed objects, and returns the highest number
// in each, by folder. A listing may miss an entry that was written during it,
// so the highest number says more than the listing does.
func LogHeads(objects []Object) map[string]int64 {
	heads := map[string]int64{}
	for _, object := range objects {
		if folder, seq, ok := SplitLogKey(object.Key); ok {
			heads[folder] = max(heads[folder], seq)
		}
	}
	return heads
}

// SplitLogKey is the inverse of LogKey.
func SplitLogKey(key string) (folder string, seq int64, ok bool) {
	folder, name := path.Split(key)
	number, err := strconv.ParseUint(name, 10, 27)
	return folder, int64(number), err == nil && number > 0 && len(name) == 12
}
