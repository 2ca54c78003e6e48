package overseer

import (
	"context"

	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/proposal"
	"github.com/galley/galley/artifacts/story"
	"github.com/galley/galley/queue/tasks"
	"github.com/galley/galley/workers/analytics"
	"github.com/galley/galley/workers/rewrite"
)

func (o *Overseer) desk() proposal.Desk {
	return proposal.Desk{Store: o.Store, Projects: o.Projects, Tokens: o.Tokens}
}

func (o *Overseer) newRewrite() *rewrite.Service {
	return &rewrite.Service{Desk: o.desk(), Quick: o.Quick, Bulk: o.Bulk, Instruct: o.instruct, Review: o.plugins.Review,
		Findings: func(context.Context, *history.View, []manuscript.OutlineScene) ([]manuscript.Finding, error) {
			return nil, nil
		}}
}

func (o *Overseer) newAnalytics() *analytics.Service {
	return &analytics.Service{Store: o.Store, Pool: o.Quick,
		Findings: func(context.Context, *history.View) (*story.OpenFindings, int, error) { return nil, 0, nil }}
}

func (o *Overseer) sampleFindings(ctx context.Context, entry history.Entry) error {
	return o.Queue.Spawn(ctx, analytics.SampleLater(ctx, entry.At), tasks.SampleFindings{})
}
