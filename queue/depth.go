package queue

import (
	"context"
	"slices"
	"strings"
)

// Depth is how much work a lane holds. All but Held is as Asynq counts it.
type Depth struct {
	Name       Lane    `json:"name"`
	Held       int     `json:"held" doc:"Tasks in their projects' backlogs, not yet in the queue."`
	Pending    int     `json:"pending"`
	Active     int     `json:"active"`
	Retry      int     `json:"retry" doc:"Tasks that will run later: after a failure, or because they were put off."`
	Archived   int     `json:"archived"`
	Paused     bool    `json:"paused"`
	AgeSeconds float64 `json:"age_seconds" doc:"How long the oldest pending task has waited."`
}

// Depths returns the depth of every lane.
func (q *Queue) Depths(ctx context.Context) ([]Depth, error) {
	used, err := q.inspector.Queues()
	if err != nil {
		return nil, q.away(err)
	}
	lanes := Lanes()
	depths := make([]Depth, len(lanes))
	for i, lane := range lanes {
		depths[i].Name = lane
		if !slices.Contains(used, string(lane)) {
			continue
		}
		info, err := q.inspector.GetQueueInfo(string(lane))
		if err != nil {
			return nil, q.away(err)
		}
		depths[i] = Depth{
			Name: lane, Pending: info.Pending, Active: info.Active, Retry: info.Retry, Archived: info.Archived,
			Paused: info.Paused, AgeSeconds: info.Latency.Seconds(),
		}
	}
	backlogs, err := q.namesAfter(ctx, backlogKey)
	for _, backlog := range backlogs {
		lane, _, _ := strings.Cut(backlog, ":")
		if i := slices.Index(lanes, Lane(lane)); i >= 0 {
			depths[i].Held += int(q.redis.LLen(ctx, backlogKey+backlog).Val())
		}
	}
	return depths, err
}
