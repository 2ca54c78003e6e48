package recovery

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/backup"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

// plot is the place that a restore has claimed for one project or, where its
// ids are empty, for the rest of the installation.
type plot struct {
	from, to, source string
	// keys are the backup's. Entries that were lost at the end of a log are left
	// out, so that it goes on from its last whole one.
	keys []string
	lost int
	// first is set if this run made the claim, and live if an earlier one is done.
	first, live bool
}

func newPlot(archive *backup.Archive, from, to string) *plot {
	p := &plot{from: from, to: to}
	hasWholeEntry := map[string]bool{}
	for _, key := range slices.Backward(archive.KeysOf(from)) {
		folder, _, isEntry := store.SplitLogKey(key)
		if archive.Lost(key) {
			p.lost++
		} else if isEntry {
			hasWholeEntry[folder] = true
		}
		if !isEntry || hasWholeEntry[folder] {
			p.keys = append(p.keys, key)
		}
	}
	slices.Reverse(p.keys)
	return p
}

func (p *plot) target(key string) string {
	return backup.FolderOf(p.to) + strings.TrimPrefix(key, backup.FolderOf(p.from))
}

// opens reports whether an object makes others visible: it is the first entry
// of a project's history, or of a log that is no project's.
func (p *plot) opens(key string) bool {
	folder, seq, isEntry := store.SplitLogKey(key)
	return isEntry && seq == 1 && (p.from == "" || folder == history.LogFolder(p.from))
}

// plant writes all that nobody can see yet, and takes it away again if that
// fails. Only then does it write the entries that open it.
func (s Service) plant(ctx context.Context, archive *backup.Archive, plots []*plot) error {
	all := plots
	plots = slices.DeleteFunc(slices.Clone(plots), func(p *plot) bool { return p.live })
	for _, p := range plots {
		if err := s.write(ctx, archive, p, slices.DeleteFunc(slices.Clone(p.keys), p.opens)); err != nil {
			return errors.Join(err, s.uproot(ctx, plots))
		}
	}
	for _, p := range plots {
		if err := s.checkUndisturbed(ctx, p); err != nil {
			return err
		}
		openers := slices.DeleteFunc(slices.Clone(p.keys), func(key string) bool { return !p.opens(key) })
		if err := s.write(ctx, archive, p, openers); err != nil && len(plots) == 1 && p.to != "" {
			return errors.Join(err, s.uproot(ctx, plots))
		} else if err != nil {
			return err
		}
	}
	return store.Each(ctx, all, func(ctx context.Context, _ int, p *plot) error {
		if p.to == "" {
			return nil
		}
		return s.Projects.Filled(ctx, p.to, p.source)
	})
}

func (s Service) write(ctx context.Context, archive *backup.Archive, p *plot, keys []string) error {
	return store.Each(ctx, keys, func(ctx context.Context, _ int, key string) error {
		body, err := archive.Object(key)
		switch {
		case errors.Is(err, store.ErrDamaged):
			err = s.Store.CreateLost(ctx, p.target(key))
		case err == nil && p.to == "" && !isLogEntry(key): // A server that has run on the empty store may have made its own.
			err = s.Store.Put(ctx, key, body)
		case err == nil:
			err = s.Store.Create(ctx, p.target(key), body)
		}
		if errors.Is(err, store.ErrExists) {
			return nil
		}
		return err
	})
}

// checkUndisturbed guards a shared claim against the run that made it, which
// may have failed and uprooted it since.
func (s Service) checkUndisturbed(ctx context.Context, p *plot) error {
	if p.first {
		return nil
	}
	objects, err := backup.List(ctx, s.Store, p.to, backup.Holds)
	present := make(map[string]bool, len(objects))
	for _, object := range objects {
		present[object.Key] = true
	}
	if err == nil && slices.ContainsFunc(p.keys, func(key string) bool { return !p.opens(key) && !present[p.target(key)] }) {
		err = fault.New(fault.Unavailable, "another run of this restore got in its way; try again")
	}
	return err
}

// uproot undoes the claims that this run made, each after its objects. A run
// that was stopped leaves them for the one that takes over.
func (s Service) uproot(ctx context.Context, plots []*plot) error {
	for _, p := range slices.Backward(plots) {
		if !p.first || ctx.Err() != nil {
			continue
		}
		claim := store.RestoringKey
		if p.to != "" {
			if _, err := s.Projects.Open(p.to).HeadEntry(ctx); !fault.Is(err, fault.NotFound) {
				return err
			}
			claim = history.CatalogFolder + p.to
		}
		err := store.Each(ctx, p.keys, func(ctx context.Context, _ int, key string) error { return s.Store.Delete(ctx, p.target(key)) })
		if err == nil {
			err = s.Store.Delete(ctx, claim)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
