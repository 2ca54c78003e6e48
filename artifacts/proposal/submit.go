package proposal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/artifacts/diff"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/policy"
)

// The limits of one proposal, and of one project's.
const (
	MaxEdits   = 200_000
	MaxBytes   = 32 << 20 // of new text and reasons
	MaxOpen    = 500
	MaxSettled = 1000 // Older ones are forgotten, unless a model's words came in by them.

	maxTitle = 200
)

// ErrNoEdits is in the Validation error for a submission that would change nothing.
var ErrNoEdits = errors.New("there is nothing to change")

// Submission is a proposal to be.
type Submission struct {
	// Key, such as a job's id, makes a repeat return the first proposal. It may be empty.
	Key     string
	Title   string
	Origin  Origin
	Author  string
	Changes []Change
	Notices []manuscript.Notice
	// Granted says that an owner gave the plugin behind it write:project. It
	// is then accepted at once, unless the project rejects every proposal.
	Granted bool
}

// Change is edits to a scene as it was read, which need not be as it is now.
// The edits come in any order, and get their ids here.
type Change struct {
	Scene manuscript.Scene
	Edits []manuscript.Edit
}

// Submit stores a proposal, and settles it in the same commit if the project's
// settlement says so. One that should be accepted but conflicts stays open.
func (d Desk) Submit(ctx context.Context, project string, s Submission) (Proposal, error) {
	if _, err := d.Projects.Open(project).Head(ctx); err != nil {
		return Proposal{}, err
	}
	id := ID(cmp.Or(s.Key, rand.Text()))
	k, conflict, err := d.file(ctx, project, id, s)
	if err != nil {
		if !errors.Is(err, ErrNoEdits) {
			d.auditFailure(ctx, project, s.Author, "create", id, err)
		}
		return Proposal{}, err
	}
	if k.draft == nil { // A repeat.
		return k.Proposal, nil
	}
	err = d.audit(ctx, project, "created", s.Author, k.Proposal, k.Proposed, map[string]any{"before": k.Basis})
	if conflict != nil {
		d.auditFailure(ctx, project, s.Author, history.ReasonAccept, id, conflict)
	} else if k.State != Open && err == nil {
		err = d.auditDecision(ctx, project, k)
	}
	return k.Proposal, err
}

func (d Desk) file(ctx context.Context, project, id string, s Submission) (k *docket, conflict, err error) {
	head, content, err := s.build(id)
	if err != nil {
		return nil, nil, err
	}
	state, cause, err := d.settlement(ctx, project, s)
	if err != nil {
		return nil, nil, err
	}
	change := history.Change{Reason: history.ReasonAccept, Author: s.Author}
	_, err = d.Projects.Open(project).Commit(ctx, change, func(draft *history.Draft) error {
		earlier, exists, err := shelf.Get(ctx, draft.View, id)
		if k, conflict = (&docket{record: earlier}), nil; exists || err != nil {
			return err
		}
		k = &docket{record: head, body: body{slices.Clone(content.Scenes), content.Notices}, draft: draft}
		k.Seq, k.CreatedAt = draft.Seq+1, d.Projects.Now().UTC()
		k.emit("created")
		switch state {
		case Rejected:
			k.State, k.Settled = Rejected, d.decision(s.Author, cause)
		case Accepted:
			if err := k.accept(ctx, d.decision(s.Author, cause), Choice{}); fault.Is(err, fault.Conflict) {
				conflict = err
			} else if err != nil {
				return err
			}
		}
		if k.State != Open {
			k.emit(string(k.State))
		}
		if err := makeRoom(ctx, draft, k.State); err != nil {
			return err
		}
		return shelf.PutWithBody(ctx, draft, id, k.record, k.body)
	})
	return k, conflict, err
}

// settlement returns the state in which a submission should start, and why.
func (d Desk) settlement(ctx context.Context, project string, s Submission) (State, string, error) {
	settings, err := policy.ReadSettings(ctx, d.Store, project)
	switch {
	case err != nil:
		return "", "", err
	case settings.Settlement == policy.SettleReject:
		return Rejected, CauseSettlement, nil
	case s.Granted:
		return Accepted, CauseGrant, nil
	case settings.Settlement == policy.SettleAccept && !s.fromPlugin(): // A plugin writes only by a grant.
		return Accepted, CauseSettlement, nil
	}
	if reviewer, err := d.Tokens.Anyone(ctx, policy.Editor, project); err != nil || reviewer {
		return Open, "", err
	}
	return Rejected, CauseNoReviewer, nil
}

func (s Submission) fromPlugin() bool {
	return s.Origin.Kind == ByPlugin || slices.ContainsFunc(s.Changes, func(c Change) bool {
		return slices.ContainsFunc(c.Edits, func(e manuscript.Edit) bool { return strings.HasPrefix(e.Source, manuscript.SourcePlugin) })
	})
}

// build checks and numbers the edits.
func (s Submission) build(id string) (record, body, error) {
	head := record{Proposal: Proposal{ID: id, State: Open, Title: diff.Head(s.Title, maxTitle), Origin: s.Origin, Author: s.Author}}
	content := body{Notices: s.Notices}
	var versions []string
	size := 0
	for _, change := range s.Changes {
		scene := change.Scene
		edits, err := diff.Check(scene.Text, change.Edits)
		if err != nil {
			return head, content, fmt.Errorf("scene %s: %w", scene.ID, err)
		}
		edits = slices.DeleteFunc(edits, func(e manuscript.Edit) bool { return e.Before == e.After })
		for i := range edits {
			edits[i].ID = "e" + strconv.Itoa(head.Proposed.Edits+i+1)
			if edits[i].Source == "" {
				edits[i].Model = s.Origin.Model
			}
			size += len(edits[i].After) + len(edits[i].Reason)
		}
		after, err := diff.Apply(scene.Text, edits)
		switch {
		case err != nil:
			return head, content, err
		case after == scene.Text:
			continue
		case !utf8.ValidString(after):
			return head, content, fault.New(fault.Validation, "an edit of scene %s is not valid UTF-8", scene.ID)
		case slices.Contains(head.SceneIDs, scene.ID):
			return head, content, fault.New(fault.Validation, "scene %s appears twice in the proposal", scene.ID)
		case head.Proposed.Edits+len(edits) > MaxEdits || size > MaxBytes:
			return head, content, fault.New(fault.Validation, "a proposal holds at most %d edits and %d MiB of new text; choose fewer scenes", MaxEdits, MaxBytes>>20)
		}
		version := scene.Version()
		head.Proposed.add(scene.Text, after, edits)
		head.SceneIDs, versions = append(head.SceneIDs, scene.ID), append(versions, version)
		content.Scenes = append(content.Scenes, sceneEdits{ID: scene.ID, Version: version, Text: scene.Text, Edits: edits})
	}
	if len(content.Scenes) == 0 {
		return head, content, fault.New(fault.Validation, "%w", ErrNoEdits)
	}
	head.Basis = digest(versions...)
	return head, content, nil
}

// makeRoom keeps the shelf bounded for one more proposal.
func makeRoom(ctx context.Context, draft *history.Draft, state State) error {
	records, err := newestFirst(ctx, draft.View)
	if err != nil {
		return err
	}
	if state == Open && len(filter(records, func(r record) bool { return r.State == Open })) >= MaxOpen {
		return fault.New(fault.Conflict, "the project has %d open proposals; accept or reject some first", MaxOpen)
	}
	settled := filter(records, func(r record) bool { return r.State != Open && !r.ModelWrote })
	var forgotten []string
	for _, r := range settled[min(len(settled), MaxSettled):] {
		forgotten = append(forgotten, r.ID)
	}
	return shelf.Delete(ctx, draft, forgotten...)
}
