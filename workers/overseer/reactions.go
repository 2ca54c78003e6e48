package overseer

import (
	"context"
	"errors"

	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
)

// A reaction only starts work, with Spawn or Submit and a key that makes a
// repeat harmless. So a slow or failing one holds up no other.
type reaction[T any] func(context.Context, T) error

func (o *Overseer) onTick() []reaction[tasks.Tick] {
	var reactions []reaction[tasks.Tick]
	reactions = append(reactions, o.rankWeekly)
	reactions = append(reactions, o.plugins.Tick)
	reactions = append(reactions, o.recovery.OnTick)
	return reactions
}

func (o *Overseer) onSnapshot() []reaction[history.Entry] {
	var reactions []reaction[history.Entry]
	reactions = append(reactions, o.critique.Snapshotted) // First, since a writer waits for it.
	reactions = append(reactions, o.manuscriptChanged, o.imported)
	reactions = append(reactions, o.plugins.Snapshotted, o.pluginsReadSaves)
	reactions = append(reactions, o.sampleFindings)
	return reactions
}

func (o *Overseer) tick(ctx context.Context, tick tasks.Tick) (queue.None, error) {
	return react(ctx, o.onTick(), tick)
}

func (o *Overseer) snapshotted(ctx context.Context, task queue.Snapshotted) (queue.None, error) {
	if o.Throwaway {
		return queue.None{}, nil
	}
	entries, err := queue.Project(ctx).Entries(ctx, task.Seq, task.Seq)
	if err != nil {
		return queue.None{}, err
	}
	return react(ctx, o.onSnapshot(), entries[0])
}

func react[T any](ctx context.Context, reactions []reaction[T], to T) (_ queue.None, err error) {
	for _, reaction := range reactions {
		err = errors.Join(err, reaction(ctx, to))
	}
	return queue.None{}, err
}
