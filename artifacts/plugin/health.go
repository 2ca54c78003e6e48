package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/galley/galley/artifacts/store"
)

// A plugin that fails PauseAfter calls running in one project is not called
// there for PauseFor. One more failure after that pauses it again. Counting by
// project keeps one odd book from pausing a plugin for everyone.
const (
	PauseAfter = 5
	PauseFor   = 10 * time.Minute
)

// Health says how a plugin's recent calls went.
type Health string

// The degrees of health.
const (
	Unknown Health = "unknown" // it has not run
	Healthy Health = "healthy"
	Failing Health = "failing"
	Paused  Health = "paused"
)

// Listing is a plugin as the API shows it.
type Listing struct {
	Plugin
	Enabled      bool   `json:"enabled"`
	Health       Health `json:"health" enum:"unknown,healthy,failing,paused" doc:"The worst over all projects."`
	HealthReason string `json:"health_reason,omitempty"`
	LastRun      *Run   `json:"last_run,omitempty"`
}

// Public returns the listing without what concerns only administrators.
func (l Listing) Public() Listing {
	if l.Source = (Source{}); l.LastRun != nil {
		l.LastRun = new(l.LastRun.Public())
	}
	return l
}

// streak is a plugin's unbroken run of failures in one project.
type streak struct {
	Failures int       `json:"failures"`
	Last     time.Time `json:"last"`
	Reason   string    `json:"reason"`
}

// pause says why the plugin is paused, or is empty.
func (s streak) pause(now time.Time) string {
	until := s.Last.Add(PauseFor)
	if s.Failures < PauseAfter || !now.Before(until) {
		return ""
	}
	return fmt.Sprintf("paused until %s after %d failures running; the last: %s", until.UTC().Format(time.RFC3339), s.Failures, s.Reason)
}

// streaks is keyed by project, with "" for calls outside any.
func (r Registry) streaks(id string) store.Log[map[string]streak] {
	return store.OpenLog[map[string]streak](r.store, "plugins/health/"+id+"/streaks/")
}

func lastRunKey(id string) string { return "plugins/health/" + id + "/last" }

// Pause says why a plugin must not be called in a project now, or is empty.
func (r Registry) Pause(ctx context.Context, id, project string, now time.Time) (string, error) {
	_, streaks, err := r.streaks(id).Head(ctx)
	return streaks[project].pause(now), err
}

// Note records how a call ended, and reports whether that paused the plugin.
func (r Registry) Note(ctx context.Context, project string, run Run) (paused bool, err error) {
	_, _, err = r.streaks(run.ID).Append(ctx, func(_ int64, streaks map[string]streak) (map[string]streak, error) {
		before, failing := streaks[project]
		if paused = false; run.Status == OK && !failing || before.pause(run.At) != "" {
			return nil, store.ErrUnchanged
		}
		next := map[string]streak{}
		maps.Copy(next, streaks)
		maps.DeleteFunc(next, func(key string, s streak) bool { return key == project || run.At.Sub(s.Last) > 24*time.Hour })
		if run.Status != OK {
			next[project] = streak{Failures: before.Failures + 1, Last: run.At, Reason: run.Reason}
			paused = next[project].Failures >= PauseAfter
		}
		return next, nil
	})
	if project != "" {
		if run.Status != OK {
			err = errors.Join(err, r.store.PutJSON(ctx, r.In(project).failureKey(run.ID), run))
		}
		run = run.Public()
	}
	return paused, errors.Join(err, r.store.PutJSON(ctx, lastRunKey(run.ID), run))
}

// Forgive ends every pause of a plugin, and forgets its failures.
func (r Registry) Forgive(ctx context.Context, id string) error {
	_, _, err := r.streaks(id).Append(ctx, func(_ int64, streaks map[string]streak) (map[string]streak, error) {
		if len(streaks) == 0 {
			return nil, store.ErrUnchanged
		}
		return map[string]streak{}, nil
	})
	if last, _ := readRun(ctx, r.store, lastRunKey(id)); err == nil && last != nil && last.Status != OK {
		return r.store.Delete(ctx, lastRunKey(id))
	}
	return err
}

// Describe adds a plugin's health and its last run.
func (r Registry) Describe(ctx context.Context, record Record) (listing Listing, err error) {
	listing = Listing{Plugin: record.Plugin, Enabled: record.State == Enabled, Health: Unknown}
	listing.Hooks, listing.Services = append([]Hook{}, record.Hooks...), append([]string{}, record.Services...)
	if listing.LastRun, err = readRun(ctx, r.store, lastRunKey(record.ID)); err != nil {
		return listing, err
	} else if last := listing.LastRun; last != nil && last.Status == OK {
		listing.Health = Healthy
	} else if last != nil {
		listing.Health, listing.HealthReason = Failing, last.Reason
	}
	_, streaks, err := r.streaks(record.ID).Head(ctx)
	for _, streak := range streaks {
		if pause := streak.pause(time.Now()); pause != "" {
			listing.Health, listing.HealthReason = Paused, pause
		}
	}
	return listing, err
}

// Listings describes every plugin.
func (r Registry) Listings(ctx context.Context) ([]Listing, error) {
	records, err := r.List(ctx)
	if err != nil {
		return nil, err
	}
	return store.Map(ctx, records, r.Describe)
}

// readRun returns nil for a run that is absent, or damaged: the next replaces it.
func readRun(ctx context.Context, s *store.Store, key string) (run *Run, err error) {
	if err = s.GetJSON(ctx, key, &run); store.Unreadable(err) {
		return nil, nil
	}
	return run, err
}
