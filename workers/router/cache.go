package router

import (
	"context"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/history"
)

// cacheFolder is a project's own, so that no project can learn what another
// has asked, and so that its replies are deleted with it. Retention expires them.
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
