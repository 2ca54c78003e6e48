package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
)

// Document is the payload of on_document_ingested.
type Document struct {
	ID        string `json:"document_id"`
	Filename  string `json:"filename"`
	ProjectID string `json:"project_id"`
	Chunks    int    `json:"chunks"`
	Replaced  bool   `json:"replaced"`
	// SourceID is null if the uploader gave none.
	SourceID *string `json:"source_id"`
}

// Ingested fires on_document_ingested as part of the running import.
func (s *Service) Ingested(ctx context.Context, snapshot string, document Document) (plugin.Heard, error) {
	_, results, err := s.fire(ctx, plugin.OnDocumentIngested, once(snapshot, document))
	return summarise(results), err
}

// Listens reports whether a hook has a subscriber in the running task's project.
func (s *Service) Listens(ctx context.Context, hook plugin.Hook) (bool, error) {
	subscribers, err := s.registry.Subscribers(ctx, queue.Current(ctx).Project, hook)
	return len(subscribers) > 0, err
}

// Snapshotted starts on_snapshot for a new snapshot of the running task's project.
func (s *Service) Snapshotted(ctx context.Context, entry history.Entry) error {
	id, scenes := history.SnapshotID(entry.Seq), []string{}
	for _, scene := range entry.Snapshot.Summary.Scenes {
		scenes = append(scenes, scene.ID)
	}
	return s.spawn(ctx, plugin.OnSnapshot, queue.Current(ctx).Order(id), id, map[string]any{
		"snapshot_id": id, "reason": entry.Snapshot.Reason, "scene_ids": scenes, "words": entry.Words,
	})
}

// Tick starts on_scheduler_tick, outside any project.
func (s *Service) Tick(ctx context.Context, tick tasks.Tick) error {
	return s.spawn(ctx, plugin.OnSchedulerTick, queue.Order{Key: fmt.Sprint(tick.Number)}, "", map[string]any{"tick": tick.Number, "at": tick.At.UTC()})
}

// ToolInvoked starts on_tool_invocation. Source is "core", or a plugin's as in a finding.
func (s *Service) ToolInvoked(ctx context.Context, project, tool, source string) error {
	order := queue.Order{Project: project, Actor: queue.Current(ctx).Actor}
	return s.spawn(ctx, plugin.OnToolInvocation, order, "", map[string]any{"tool": tool, "source": source})
}

// spawn starts a call for each subscriber, and waits for none. An order's key
// makes a repeat start nothing.
func (s *Service) spawn(ctx context.Context, hook plugin.Hook, order queue.Order, snapshot string, payload map[string]any) error {
	subscribers, err := s.registry.Subscribers(ctx, order.Project, hook)
	if err != nil || len(subscribers) == 0 {
		return err
	}
	encoded, err := json.Marshal(payload)
	for _, record := range subscribers {
		own := order
		if own.Key != "" {
			own.Key = fmt.Sprint(hook, ":", record.ID, ":", order.Key)
		}
		err = errors.Join(err, s.queue.Spawn(ctx, own, tasks.CallHook{Plugin: record.ID, Hook: hook, SnapshotID: snapshot, Payload: encoded}))
	}
	return err
}
