package recovery

import (
	"context"
	"fmt"

	"github.com/galley/galley/artifacts/store"
)

// upgrade brings a store to a format. It can be run again if it is cut short.
type upgrade struct {
	to    int
	about string
	apply func(context.Context, Service) error
}

// upgrades lists, oldest first, the changes of format that need more than a
// newer reader. Format 1 is the first, so nothing leads to it.
func upgrades() []upgrade { return nil }

// Migration says what Migrate found and did.
type Migration struct {
	From    int      `json:"from_format"`
	To      int      `json:"to_format"`
	Applied []string `json:"applied"`
}

// Migrate applies the upgrades that the store has not had. A store in a newer
// format than this binary's is an error.
func (s Service) Migrate(ctx context.Context) (Migration, error) { return s.migrate(ctx, upgrades()) }

// migrate raises the store's marker last, so a failure leaves it all pending.
func (s Service) migrate(ctx context.Context, known []upgrade) (Migration, error) {
	from, err := s.Store.Format(ctx)
	done := Migration{From: from, To: from, Applied: []string{}}
	if err != nil || from == store.FormatVersion {
		return done, err
	}
	for _, step := range known {
		if step.to <= from {
			continue
		}
		if err := step.apply(ctx, s); err != nil {
			return done, fmt.Errorf("upgrade to format %d: %w", step.to, err)
		}
		done.Applied = append(done.Applied, step.about)
	}
	done.To = store.FormatVersion
	return done, s.Store.Put(ctx, store.FormatKey, nil)
}
