package overseer

import (
	"context"
	"errors"

	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
)

// A reaction only starts work, with Spawn or Submit and a key that makes a
// repeat harmless. So a slow or failing one holds up no other.
type reaction[T any] func(context.Context, T) error

func (o *Overseer) tick(ctx context.Context, tick tasks.Tick) (queue.None, error) {
	return react(ctx, tick, o.rankWeekly, o.plugins.Tick, o.recovery.OnTick)
}

func (o *Overseer) snapshotted(ctx context.Context, task queue.Snapshotted) (queue.None, error) {
	if o.Throwaway {
		return queue.None{}, nil
	}
	entries, err := queue.Project(ctx).Entries(ctx, task.Seq, task.Seq)
	if err != nil {
		return queue.None{}, err
	}
	return react(ctx, entries[0],
		o.critique.Snapshotted, // First, since a writer waits for it.
		o.manuscriptChanged, o.imported, o.plugins.Snapshotted, o.pluginsReadSaves, o.sampleFindings)
}

func react[T any](ctx context.Context, to T, reactions ...reaction[T]) (_ queue.None, err error) {
	for _, reaction := range reactions {
		err = errors.Join(err, reaction(ctx, to))
	}
	return queue.None{}, err
}
