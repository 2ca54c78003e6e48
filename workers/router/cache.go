package router

import (
	"context"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

// cacheLife is how long a reply is kept, at least.
const cacheLife = 30 * 24 * time.Hour

// cacheFolder is a project's own, so that no project can learn what another
// has asked, and so that its replies are deleted with it.
func cacheFolder(project string) string { return history.Folder(project) + "replies/" }

// cached takes any failure for a miss.
func (s session) cached(ctx context.Context, fingerprint string, request chat.Request) (reply chat.Reply, ok bool) {
	if s.store.GetJSON(ctx, cacheFolder(s.account.Project)+fingerprint, &reply) != nil || request.Check != nil && request.Check(reply) != nil {
		return reply, false
	}
	if request.Stream != nil {
		request.Stream(reply.Text)
	}
	reply.Cached = true
	return reply, true
}

// cache keeps a reply that has been paid for, even if the caller has gone.
func (s session) cache(ctx context.Context, reply chat.Reply) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleWithin)
	defer cancel()
	_ = s.store.PutJSON(ctx, cacheFolder(s.account.Project)+reply.Fingerprint, reply) // Failing costs a later call.
}

// Sweep deletes a project's cached replies that are old as of now.
func (r *Router) Sweep(ctx context.Context, project string, now time.Time) error {
	replies, err := r.store.List(ctx, cacheFolder(project))
	if err != nil {
		return err
	}
	return store.Each(ctx, replies, func(ctx context.Context, _ int, reply store.Object) error {
		if now.Sub(reply.Modified) < cacheLife {
			return nil
		}
		return r.store.Delete(ctx, reply.Key)
	})
}
