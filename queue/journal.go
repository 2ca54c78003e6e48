package queue

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/artifacts/store"
)

// The folders of the store that record jobs.
const (
	openFolder     = "jobs/open/"     // a spec for each unfinished job
	receiptFolder  = "jobs/receipts/" // by project
	gateFolder     = "jobs/gates/"    // who won: the commit or the cancellation
	takeoverFolder = "jobs/takeovers/"
)

// KeyLifetime is the least time for which a receipt, and so an idempotency
// key, is kept.
const KeyLifetime = 7 * 24 * time.Hour

// journal is the lasting record of jobs.
type journal struct{ store *store.Store }

// receipt is a job's end. It is written once, after the work.
type receipt struct {
	Job    Job    `json:"job"`
	Digest string `json:"digest"`
	// Spec lets an operator run a failed job again.
	Spec *spec `json:"spec,omitempty"`
}

func receiptKey(id string) string {
	return receiptFolder + id[len(jobPrefix):][:shelfLength] + "/" + id
}

// found decodes an object, and reports whether it exists.
func (j journal) found(ctx context.Context, key string, value any) (bool, error) {
	err := j.store.GetJSON(ctx, key, value)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// first stores value unless another is there, which it then reads into value.
func first[T any](ctx context.Context, s *store.Store, key string, value *T) error {
	err := s.CreateJSON(ctx, key, value)
	if errors.Is(err, store.ErrExists) {
		*value = *new(T)
		return s.GetJSON(ctx, key, value)
	}
	return err
}

func (j journal) entry(ctx context.Context, id string) (job spec, found bool, err error) {
	found, err = j.found(ctx, openFolder+id, &job)
	return job, found, err
}

func (j journal) receipt(ctx context.Context, id string) (r receipt, found bool, err error) {
	found, err = j.found(ctx, receiptKey(id), &r)
	return r, found, err
}

// close stores a job's end, and returns the end that counts: the first.
func (j journal) close(ctx context.Context, of spec, ended Job) (Job, error) {
	r := receipt{Job: ended, Digest: of.digest()}
	if ended.State == Failed {
		r.Spec = &of
	}
	if err := first(ctx, j.store, receiptKey(of.ID), &r); err != nil {
		return ended, err
	}
	return r.Job, j.store.Delete(ctx, openFolder+of.ID)
}

// passGate races for a job's gate, and reports whether the side that was
// named holds it.
func (j journal) passGate(ctx context.Context, id string, side State) (bool, error) {
	winner := side
	err := first(ctx, j.store, gateFolder+id, &winner)
	return winner == side, err
}

func (j journal) ids(ctx context.Context, folder string) ([]string, error) {
	objects, err := j.store.List(ctx, folder)
	ids := make([]string, len(objects))
	for i, object := range objects {
		ids[i] = path.Base(object.Key)
	}
	return ids, err
}

func (j journal) unfinished(ctx context.Context, project string) ([]string, error) {
	ids, err := j.ids(ctx, openFolder)
	prefix := jobPrefix + shelfOf(project)
	return slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, prefix) }), err
}

// ExpireJobs deletes the records of jobs that ended before a time, though never
// within KeyLifetime, and returns how many objects went.
func (q *Queue) ExpireJobs(ctx context.Context, before time.Time) (int, error) {
	if latest := time.Now().Add(-KeyLifetime); before.After(latest) {
		before = latest
	}
	var expired []string
	for _, folder := range []string{receiptFolder, gateFolder, takeoverFolder} {
		objects, err := q.Store.List(ctx, folder)
		if err != nil {
			return 0, err
		}
		for _, object := range objects {
			if object.Modified.Before(before) {
				expired = append(expired, object.Key)
			}
		}
	}
	return len(expired), store.Each(ctx, expired, func(ctx context.Context, _ int, key string) error { return q.Store.Delete(ctx, key) })
}
