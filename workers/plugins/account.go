package plugins

import (
	"context"
	"maps"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/audit"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/queue"
)

type meters struct {
	actions  metric.Int64Counter
	duration metric.Float64Histogram
}

// newMeters ignores errors, which come only from an invalid name.
func newMeters() (m meters) {
	meter := otel.Meter("galley")
	m.actions, _ = meter.Int64Counter("galley.plugin.actions", metric.WithDescription("Entries in plugins' audit logs."))
	m.duration, _ = meter.Float64Histogram("galley.plugin.call.duration", metric.WithUnit("s"), metric.WithDescription("Calls of plugins."),
		metric.WithExplicitBucketBoundaries(0.005, 0.025, 0.1, 0.5, 2, 10, 30))
	return m
}

// audit writes an entry of a plugin's log, and counts it.
func (s *Service) audit(ctx context.Context, action string, record plugin.Record, more map[string]any) error {
	task := queue.Current(ctx)
	details := map[string]any{"version": record.Version, "permissions": record.Permissions, "job_id": task.JobID}
	maps.Copy(details, more)
	maps.DeleteFunc(details, func(_ string, value any) bool { return value == "" })
	s.meters.actions.Add(ctx, 1, metric.WithAttributes(attribute.String("plugin", record.ID), attribute.String("action", action)))
	return audit.Plugin(s.queue.Store, record.ID).Record(ctx, action, task.Actor, details)
}

// account audits one attempt at a call.
func (c *call) account(ctx context.Context, run plugin.Run, took time.Duration) error {
	c.meters.duration.Record(ctx, took.Seconds(), metric.WithAttributes(
		attribute.String("plugin", run.ID), attribute.String("hook", string(run.Hook)), attribute.String("status", string(run.Status))))
	details := map[string]any{
		"hook": run.Hook, "project_id": c.project, "scene_id": c.sceneID, "permissions": c.held(),
		"duration_ms": run.DurationMS, "exit": run.Status, "reason": run.Reason,
	}
	if len(c.refusals) > 0 {
		details["refused"] = c.refusals
	}
	err := c.audit(ctx, "execute", c.record, details)
	if err == nil && (run.Status == plugin.Timeout || run.Status == plugin.Killed) {
		err = c.audit(ctx, "terminate", c.record, details)
	}
	return err
}

// conclude takes a call's last attempt into the plugin's health, and tells the
// project's subscribers of a failure.
func (c *call) conclude(ctx context.Context, run plugin.Run) error {
	paused, err := c.registry.Note(ctx, c.project, run)
	if err != nil || run.Status == plugin.OK {
		return err
	}
	queue.Log(ctx).Info("a plugin failed", zap.String("plugin", run.ID), zap.String("hook", string(run.Hook)), zap.String("reason", run.Reason))
	c.announce(ctx, "plugin.failed", map[string]any{"hook": run.Hook, "status": run.Status, "reason": run.Reason, "scene_id": c.sceneID})
	if !paused {
		return nil
	}
	queue.Log(ctx).Warn("a plugin that keeps failing is paused", zap.String("plugin", run.ID), zap.String("reason", run.Reason))
	c.announce(ctx, "plugin.paused", map[string]any{"reason": run.Reason})
	return c.audit(ctx, "pause", c.record, map[string]any{"project_id": c.project, "reason": run.Reason})
}

// announce publishes an event to the call's project. The store has the same
// news, so a lost event costs little.
func (c *call) announce(ctx context.Context, event string, data map[string]any) {
	if c.project == "" {
		return
	}
	data["plugin"], data["job_id"] = c.record.ID, queue.Current(ctx).JobID
	if err := c.queue.Publish(ctx, c.project, event, data); err != nil {
		queue.Log(ctx).Warn("an event was lost", zap.String("event", event), zap.Error(err))
	}
}
