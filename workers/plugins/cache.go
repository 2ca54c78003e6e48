package plugins

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/sandbox"
	"github.com/galley/galley/sandbox/python"
	"github.com/galley/galley/workers/plugins/bundle"
)

// Engine opens bundles, which are a stranger's bytes.
func Engine() sandbox.Engine[bundle.Input, bundle.Contents] {
	return sandbox.NewEngine("plugin.open", bundle.Open)
}

func cacheName(record plugin.Record) string { return record.ID + "@" + record.Digest }

// provision returns a plugin's virtualenv on this worker, and builds it from the
// store on first use.
func (s *Service) provision(ctx context.Context, record plugin.Record) (python.Env, error) {
	turn, _ := s.building.LoadOrStore(record.ID, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	return s.python.Provision(ctx, s.config.Cache, cacheName(record), func() (code, packages python.Files, err error) {
		packed, err := s.queue.Store.Get(ctx, record.Bundle)
		if err != nil {
			return nil, nil, fmt.Errorf("read the code of %s: %w", record.ID, err)
		}
		contents, err := Engine().Run(ctx, s.pool, bundle.Input{Zip: packed})
		if err == nil && contents.Digest != record.Digest {
			err = fmt.Errorf("the stored code of %s is not what was installed; install it again", record.ID)
		}
		return contents.Code, contents.Packages, err
	})
}

const sweepEvery = time.Minute

// sweep deletes this worker's copies of plugins that were removed or replaced.
func (s *Service) sweep(ctx context.Context) {
	if err := s.deleteUnused(ctx); err != nil && ctx.Err() == nil {
		s.queue.Log.Warn("the plugin cache could not be swept", zap.Error(err))
	}
}

func (s *Service) deleteUnused(ctx context.Context) error {
	// In this order, because a plugin is registered before it is provisioned.
	cached, _ := os.ReadDir(s.config.Cache) // There may be no cache yet.
	if len(cached) == 0 {
		return nil
	}
	records, err := s.registry.List(ctx)
	if err != nil {
		return err
	}
	for _, folder := range cached {
		id, _, ours := strings.Cut(folder.Name(), "@")
		if !ours || slices.ContainsFunc(records, func(r plugin.Record) bool {
			// While a version starts, the one before it may be stopping.
			return cacheName(r) == folder.Name() || r.ID == id && r.State == plugin.Starting
		}) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(s.config.Cache, folder.Name())); err != nil {
			return err
		}
	}
	return nil
}
