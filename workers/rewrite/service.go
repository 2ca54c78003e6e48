// Package rewrite turns findings, styles and instructions into proposals. It
// never changes the text itself.
package rewrite

import (
	"context"
	"errors"
	"strconv"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/artifacts/proposal"
	"github.com/galley/galley/artifacts/store"
	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
	"github.com/galley/galley/sandbox"
	"github.com/galley/galley/workers/rewrite/styles"
)

// maxNotices bounds a rewrite's notices.
const maxNotices = 100

var styleEngine = sandbox.NewEngine("rewrite", styles.Rewrite)

// Engines lists what the service runs in a subprocess.
func Engines() []sandbox.Runnable { return []sandbox.Runnable{styleEngine} }

// Service handles rewrites.
type Service struct {
	Desk        proposal.Desk
	Quick, Bulk *sandbox.Pool
	// Findings returns the open findings of scenes as they are in a view.
	Findings func(ctx context.Context, view *history.View, scenes []manuscript.OutlineScene) ([]manuscript.Finding, error)
	// Instruct has a model follow a task's instructions.
	Instruct func(context.Context, tasks.Rewrite) (proposal.Submission, error)
	// Review lets plugins add and veto edits. It may suspend the task.
	Review func(context.Context, proposal.Submission) (proposal.Submission, plugin.Heard, error)
}

// Rewrite makes the task's proposal, once however often it runs.
func (s *Service) Rewrite(ctx context.Context, task tasks.Rewrite) (tasks.Rewritten, error) {
	info := queue.Current(ctx)
	id := proposal.ID(proposalKey(info))
	if earlier, err := find(ctx, id); !fault.Is(err, fault.NotFound) { // Its edits may be in the text by now.
		return resultOf(earlier.Proposal, earlier.Notices), err
	}
	draftKey := history.Folder(info.Project) + history.CacheFolder + "rewrites/" + id
	draft, kept, err := s.draft(ctx, task, draftKey)
	if err != nil {
		if !queue.Paused(err) {
			s.Desk.AuditFailure(ctx, info.Project, info.Actor, "rewrite", id, err)
		}
		return tasks.Rewritten{}, err
	}
	reviewed, heard, err := s.Review(ctx, draft)
	if queue.Paused(err) && !kept { // The book may change before the task runs again.
		if err := s.Desk.Store.PutJSON(ctx, draftKey, draft); err != nil {
			return tasks.Rewritten{}, err
		}
	}
	if err != nil {
		return tasks.Rewritten{}, err
	}
	reviewed.Notices = append(reviewed.Notices, heard.Notices...)
	result, err := s.submit(ctx, reviewed)
	result.Plugins = heard.Runs
	if kept && err == nil {
		_ = s.Desk.Store.Delete(ctx, draftKey) // Retention would take it too.
	}
	return result, err
}

// proposalKey is the same on each run of a task. The time tells apart two jobs
// that have one id because an idempotency key expired between them.
func proposalKey(task queue.Info) string {
	return task.ID + "@" + strconv.FormatInt(task.CreatedAt.UnixNano(), 10)
}

func find(ctx context.Context, id string) (review proposal.Review, err error) {
	err = queue.Project(ctx).Read(ctx, func(view *history.View) (err error) {
		review, err = proposal.Get(ctx, view, id)
		return err
	})
	return review, err
}

func resultOf(made proposal.Proposal, notices []manuscript.Notice) tasks.Rewritten {
	return tasks.Rewritten{
		ProposalID: made.ID, State: made.State, Scenes: len(made.SceneIDs), Edits: made.Proposed.Edits,
		Notices: append([]manuscript.Notice{}, notices...),
	}
}

// draft returns what an earlier run kept, or else works out the edits.
func (s *Service) draft(ctx context.Context, task tasks.Rewrite, key string) (draft proposal.Submission, kept bool, err error) {
	if queue.Current(ctx).Continued {
		err := s.Desk.Store.GetJSON(ctx, key, &draft)
		if !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrDamaged) {
			return draft, true, err
		}
	}
	if task.Instructions != "" {
		draft, err = s.Instruct(ctx, task)
	} else {
		err = queue.Project(ctx).Read(ctx, func(view *history.View) (err error) {
			draft, err = s.mechanical(ctx, view, task)
			return err
		})
	}
	return draft, false, err
}

func (s *Service) submit(ctx context.Context, submission proposal.Submission) (tasks.Rewritten, error) {
	info := queue.Current(ctx)
	submission.Key, submission.Author = proposalKey(info), info.Actor
	if left := len(submission.Notices) - maxNotices; left > 0 {
		submission.Notices = append(submission.Notices[:maxNotices], manuscript.Notice{Code: "more_notices", Message: strconv.Itoa(left) + " more notices are left out."})
	}
	if info.IsRoot() { // Settlement may change the text, which a cancelled job must not.
		if err := queue.PassGate(ctx); err != nil {
			return tasks.Rewritten{}, err
		}
	}
	made, err := s.Desk.Submit(ctx, info.Project, submission)
	result := resultOf(made, submission.Notices)
	if errors.Is(err, proposal.ErrNoEdits) {
		result.Notices, err = append(result.Notices, manuscript.Notice{Code: "nothing_to_change", Message: "There is nothing to change."}), nil
	}
	return result, err
}
