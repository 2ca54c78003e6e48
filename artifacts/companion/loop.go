// Package companion keeps the state of the flows in which Galley works through
// a book with its author: the companion loop, and onboarding.
package companion

import (
	"context"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/proposal"
)

const (
	loops history.Shelf[Loop] = "loops"
	// keptLoops is how many loops are remembered once they have ended.
	keptLoops = 20
)

// Stage is the step that a loop has come to.
type Stage string

// The stages, in order.
const (
	Critiquing Stage = "critiquing"
	Proposing  Stage = "proposing"
	Deciding   Stage = "deciding"
	Done       Stage = "done"
)

// Status is where one scene stands.
type Status string

// The statuses.
const (
	Planned   Status = "planned"
	Clean     Status = "clean"     // nothing was found
	Critiqued Status = "critiqued" // it has findings, and no proposal
	Proposed  Status = "proposed"  // the author has yet to decide
	Rejected  Status = "rejected"
	Accepted  Status = "accepted" // and not yet checked again
	Rechecked Status = "rechecked"
	Failed    Status = "failed"
)

// Loop is one pass over some scenes. Its ID is its job's.
type Loop struct {
	ID        string    `json:"id"`
	Stage     Stage     `json:"stage" enum:"critiquing,proposing,deciding,done"`
	CreatedAt time.Time `json:"created_at"`
	Scenes    []Scene   `json:"scenes,omitempty"`
}

// Scene is one scene's part in a loop.
type Scene struct {
	SceneID       string   `json:"scene_id"`
	Status        Status   `json:"status" enum:"planned,clean,critiqued,proposed,rejected,accepted,rechecked,failed"`
	Findings      int      `json:"findings" doc:"Errors and warnings at the first critique."`
	Fixable       int      `json:"fixable" doc:"Those of them that have a replacement."`
	ModelFindings int      `json:"model_findings" doc:"Those of them that a model raised."`
	ProposalIDs   []string `json:"proposal_ids,omitempty"`
	Remaining     *int     `json:"remaining,omitempty" doc:"Errors and warnings at the re-check."`
	Error         string   `json:"error,omitempty" doc:"Why a proposal could not be made."`
}

// Loops lists the loops without their scenes, newest first.
func Loops(ctx context.Context, view *history.View) ([]Loop, error) {
	all, err := loops.All(ctx, view)
	slices.SortStableFunc(all, func(a, b Loop) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return all, err
}

// GetLoop returns a loop, with the author's decisions so far, or NotFound.
func GetLoop(ctx context.Context, view *history.View, id string) (Loop, error) {
	loop, ok, err := loops.Get(ctx, view, id)
	if err == nil && !ok {
		err = fault.New(fault.NotFound, "there is no loop %.80q, or it has not been planned yet", id)
	}
	if err == nil {
		err = loops.Body(ctx, view, id, &loop.Scenes)
	}
	if err != nil {
		return loop, err
	}
	proposals, err := proposal.List(ctx, view)
	states := make(map[string]proposal.State, len(proposals))
	for _, p := range proposals {
		states[p.ID] = p.State
	}
	for i, scene := range loop.Scenes {
		has := func(state proposal.State) bool {
			return slices.ContainsFunc(scene.ProposalIDs, func(id string) bool { return states[id] == state })
		}
		switch {
		case scene.Status != Proposed || has(proposal.Open):
		case has(proposal.Accepted):
			loop.Scenes[i].Status = Accepted
		default:
			loop.Scenes[i].Status = Rejected
		}
	}
	return loop, err
}

// With lists the scenes that have a status.
func (l Loop) With(status Status) (ids []string) {
	for _, scene := range l.Scenes {
		if scene.Status == status {
			ids = append(ids, scene.SceneID)
		}
	}
	return ids
}

// Save stores the loop, and tells subscribers.
func (l Loop) Save(ctx context.Context, d *history.Draft) error {
	scenes := l.Scenes
	l.Scenes = nil
	d.Emit("loop.changed", map[string]any{"id": l.ID, "stage": l.Stage})
	return loops.PutWithBody(ctx, d, l.ID, l, scenes)
}

// PruneLoops forgets the oldest loops, but none of the unfinished jobs given.
func PruneLoops(ctx context.Context, d *history.Draft, unfinished []string) error {
	all, err := Loops(ctx, d.View)
	if err != nil {
		return err
	}
	for _, old := range all[min(len(all), keptLoops):] {
		if !slices.Contains(unfinished, old.ID) {
			if err := loops.Delete(ctx, d, old.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
