package memory

import (
	"context"
	"fmt"
	"slices"

	"github.com/galley/galley/artifacts/boundary"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/notes"
)

// How often the author must have decided alike before that looks like a habit.
const (
	habitOfWording    = 2
	habitOfDismissing = 3
	// maxLessons bounds the notes that one event proposes.
	maxLessons = 3
)

func (v *visit) propose(ctx context.Context, candidates ...notes.Candidate) error {
	return v.commit(ctx, func(d *history.Draft) error {
		for _, candidate := range candidates {
			candidate.TraceID = v.TraceID
			if err := notes.Propose(ctx, d, candidate); err != nil {
				return err
			}
		}
		return nil
	})
}

// proposeCandidate proposes what the author's decisions suggest. An event holds
// no words, so a posted one can otherwise leave only a blank for the author to
// fill: always if it is the author's own request, and else if none is waiting.
func (v *visit) proposeCandidate(ctx context.Context) error {
	blank := notes.Candidate{Key: "event:" + v.ID, Origin: notes.Remembered}
	if v.Boundary == boundary.UserRemember {
		return v.propose(ctx, blank)
	}
	var fresh []notes.Candidate
	err := v.project().Read(ctx, func(view *history.View) (err error) {
		if fresh, err = lessons(ctx, view); err != nil || len(fresh) > 0 || !v.Posted {
			return err
		}
		all, err := notes.List(ctx, view)
		if blank.Origin = notes.Learned; !slices.ContainsFunc(all, func(n notes.Note) bool { return n.Text == "" && n.Origin == notes.Learned }) {
			fresh = append(fresh, blank)
		}
		return err
	})
	if err != nil || len(fresh) == 0 {
		return err
	}
	return v.propose(ctx, fresh...)
}

// lessons returns the habits that have not been proposed before.
func lessons(ctx context.Context, view *history.View) (fresh []notes.Candidate, err error) {
	decided, err := decisionsIn(ctx, view)
	if err != nil {
		return nil, err
	}
	var all []notes.Candidate
	for _, wording := range decided.habits() {
		all = append(all, notes.Candidate{Key: fmt.Sprintf("wording:%q", wording), Content: notes.Content{Phrase: &manuscript.Phrase{Avoid: wording[0], Prefer: wording[1]}}})
	}
	for _, rank := range decided.ranks() {
		if rank.Accepted == 0 && rank.Dismissed >= habitOfDismissing {
			all = append(all, notes.Candidate{Key: "mute:" + rank.Rule, Content: notes.Content{MuteRule: rank.Rule}})
		}
	}
	for _, candidate := range all {
		if known, err := notes.Known(ctx, view, candidate.Key); err != nil {
			return nil, err
		} else if candidate.Origin = notes.Learned; !known && len(fresh) < maxLessons {
			fresh = append(fresh, candidate)
		}
	}
	return fresh, nil
}
