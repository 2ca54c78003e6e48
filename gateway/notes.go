package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/audit"
	"github.com/galley/galley/artifacts/boundary"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/findings"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/notes"
	"github.com/galley/galley/artifacts/policy"
)

// InNote is the path parameters of a note's routes.
type InNote struct {
	InProject
	NoteID string `path:"note_id"`
}

// Remember asks for something to be remembered.
type Remember struct {
	notes.Content
	Enable bool `json:"enable,omitempty" doc:"Switches the project's memory on if it is off, which takes an owner."`
}

type rememberRequest struct {
	InProject
	Key  string `header:"Idempotency-Key" maxLength:"256"`
	Body Remember
}

type noteQuery struct {
	InProject
	Paged
	State   notes.State `query:"state" enum:"pending,approved"`
	TraceID string      `query:"trace_id" doc:"Only the notes that were recalled for this job or trace."`
}

type noteEdit struct {
	InNote
	Body notes.Content
}

func (g *Gateway) noteRoutes() {
	const all, one = " /projects/{project_id}/notes", " /projects/{project_id}/notes/{note_id}"
	route(g, op{Route: "GET" + all, ID: "list-notes", Summary: "List the notes on house style, oldest first", Role: policy.Viewer}, g.listNotes)
	route(g, op{Route: "POST" + all, ID: "remember", Summary: "Propose a note, which waits for approval", Role: policy.Editor, Status: http.StatusCreated}, g.remember)
	route(g, op{Route: "GET" + one, ID: "get-note", Summary: "Read a note", Role: policy.Viewer},
		func(ctx context.Context, in *InNote) (notes.Note, error) {
			return read(ctx, g, in.ProjectID, func(view *history.View) (notes.Note, error) { return notes.Get(ctx, view, in.NoteID) })
		})
	route(g, op{Route: "PUT" + one, ID: "edit-note", Summary: "Replace what a note says", Role: policy.Editor},
		func(ctx context.Context, in *noteEdit) (notes.Note, error) {
			return g.changeNote(ctx, in.InNote, "note.edited", func(d *history.Draft) error { return notes.Edit(ctx, d, in.NoteID, in.Body) })
		})
	route(g, op{Route: "POST" + one + "/approve", ID: "approve-note", Summary: "Put a note in force", Role: policy.Editor},
		func(ctx context.Context, in *InNote) (notes.Note, error) {
			return g.changeNote(ctx, *in, "note.approved", func(d *history.Draft) error { return notes.Approve(ctx, d, in.NoteID, callerOf(ctx).Actor()) })
		})
	emptyRoute(g, op{Route: "DELETE" + one, ID: "forget-note", Summary: "Forget a note, approved or not", Role: policy.Editor}, g.forgetNote)
	route(g, op{Route: "GET /projects/{project_id}/ranking", ID: "get-ranking", Summary: "Show the rules by how welcome their findings have been", Role: policy.Viewer},
		func(ctx context.Context, in *InProject) (notes.Ranking, error) {
			return read(ctx, g, in.ProjectID, func(view *history.View) (notes.Ranking, error) { return notes.ReadRanking(ctx, view) })
		})
}

func (g *Gateway) listNotes(ctx context.Context, in *noteQuery) (List[notes.Note], error) {
	all, err := read(ctx, g, in.ProjectID, func(view *history.View) ([]notes.Note, error) { return notes.List(ctx, view) })
	var trace *notes.Trace
	if err == nil && in.TraceID != "" {
		trace, err = notes.ReadTrace(ctx, g.Store, in.ProjectID, in.TraceID)
	}
	if err != nil {
		return List[notes.Note]{}, err
	}
	return pageOf(slices.DeleteFunc(all, func(note notes.Note) bool {
		return in.State != "" && note.State != in.State || in.TraceID != "" && (trace == nil || !slices.Contains(trace.NoteIDs, note.ID))
	}), in.Paged)
}

func (g *Gateway) remember(ctx context.Context, in *rememberRequest) (notes.Note, error) {
	if content := in.Body.Content; content.Text == "" && content.Phrase == nil && content.MuteRule == "" {
		return notes.Note{}, fault.New(fault.Validation, "a note needs a text, a phrase or a rule to mute")
	}
	if in.Body.Enable {
		if err := g.enableMemory(ctx, in.ProjectID); err != nil {
			return notes.Note{}, err
		}
	}
	candidate := notes.Candidate{Key: "asked:" + cmp.Or(in.Key, rand.Text()), Content: in.Body.Content, Origin: notes.Remembered}
	if in.Body.Corrects != "" {
		candidate.Origin = notes.Correction
	}
	view, err := g.proposeNote(ctx, in.ProjectID, candidate)
	if err != nil {
		return notes.Note{}, err
	} else if view == nil {
		return notes.Note{}, fault.New(fault.Conflict, "the project's memory is off; an owner can switch it on by asking again with enable").With("offer", "hook_policy.enabled")
	}
	return notes.Get(ctx, view, notes.ID(candidate.Key))
}

func (g *Gateway) enableMemory(ctx context.Context, project string) error {
	settings, err := policy.ReadSettings(ctx, g.Store, project)
	if err != nil || settings.HookPolicy.Enabled {
		return err
	}
	if err := callerOf(ctx).Permit(policy.Owner, project); err != nil {
		return err
	}
	_, err = g.patchProject(ctx, &projectPatch{InProject{project}, map[string]any{"hook_policy": map[string]any{"enabled": true}}})
	return err
}

// proposeNote acts on the boundary at which the author asks to remember
// something, or overrules something. It returns nil if the plan is to do nothing.
func (g *Gateway) proposeNote(ctx context.Context, project string, candidate notes.Candidate) (*history.View, error) {
	event := boundary.Event{Boundary: boundary.UserRemember, ExplicitUserRequest: true}
	if candidate.Origin == notes.Correction {
		event.Boundary = boundary.UserCorrection
	}
	settings, err := policy.ReadSettings(ctx, g.Store, project)
	if err != nil || len(settings.HookPolicy.Plan(event).Intents) == 0 {
		return nil, err
	}
	return g.commit(ctx, project, "", func(d *history.Draft) error { return notes.Propose(ctx, d, candidate) })
}

// overruled proposes that the words of a dismissed finding be left alone
// everywhere. The dismissal stands whatever happens here.
func (g *Gateway) overruled(ctx context.Context, project string, dismissal findings.Dismissal) {
	_, err := g.proposeNote(ctx, project, notes.Candidate{
		Key: "overruled:" + dismissal.Rule + ":" + strings.ToLower(dismissal.Quote), Origin: notes.Correction,
		Content: notes.Content{MuteRule: dismissal.Rule, Quote: dismissal.Quote},
	})
	if err != nil {
		g.Log.Warn("a dismissal did not become a note", zap.String("project_id", project), zap.Error(err))
	}
}

func (g *Gateway) changeNote(ctx context.Context, in InNote, action string, edit func(*history.Draft) error) (notes.Note, error) {
	view, err := g.commit(ctx, in.ProjectID, "", edit)
	if err != nil {
		return notes.Note{}, err
	}
	g.audit(ctx, audit.Project(g.Store, in.ProjectID), action, map[string]any{"note_id": in.NoteID})
	return notes.Get(ctx, view, in.NoteID)
}

func (g *Gateway) forgetNote(ctx context.Context, in *InNote) error {
	_, err := g.commit(ctx, in.ProjectID, "", func(d *history.Draft) error { return notes.Forget(ctx, d, in.NoteID) })
	if err == nil {
		g.audit(ctx, audit.Project(g.Store, in.ProjectID), "note.forgotten", map[string]any{"note_id": in.NoteID})
	}
	return err
}
