package backup

import (
	"context"
	"path"
	"time"

	"github.com/galley/galley/artifacts/store"
)

// damagedFolder has a mark for each project that is known to be damaged, and
// serviceMark for the rest of the store. No project can have that name.
const (
	damagedFolder = UpkeepFolder + "damaged/"
	serviceMark   = "_service"
)

// MarkDamaged records whether damage is known, for status to show.
func (v Vault) MarkDamaged(ctx context.Context, damaged bool) error {
	key := damagedFolder + v.Project
	if v.Project == "" {
		key += serviceMark
	}
	if damaged {
		return v.Store.Put(ctx, key, nil)
	}
	return v.Store.Delete(ctx, key)
}

// Status says how backups and verifications stand.
type Status struct {
	State           string     `json:"state" enum:"ok,none,overdue,failing,damaged" doc:"none before the first backup; overdue if the scheduler has not come round."`
	LastBackupAt    *time.Time `json:"last_backup_at"`
	LastVerifiedAt  *time.Time `json:"last_verified_at"`
	DamagedProjects []string   `json:"damaged_projects"`
	Problems        []string   `json:"problems" doc:"Why the scheduler's last round failed."`
}

// Milestone is something whose last time is kept for Status.
type Milestone string

// The milestones.
const (
	LastBackup       Milestone = "last-backup"
	LastVerification Milestone = "last-verification"
	LastRound        Milestone = "last-round"
)

type milestone struct {
	At       time.Time `json:"at"`
	Problems []string  `json:"problems,omitempty"`
}

// Note records that m happened.
func (m Milestone) Note(ctx context.Context, s *store.Store, at time.Time, problems ...string) error {
	return s.PutJSON(ctx, UpkeepFolder+string(m), milestone{at.UTC(), problems})
}

// ReadStatus takes the same few requests however many projects there are. The
// scheduler is overdue if its last round was before due.
func ReadStatus(ctx context.Context, s *store.Store, due time.Time) (Status, error) {
	status := Status{State: OK, DamagedProjects: []string{}, Problems: []string{}}
	last, err := store.Map(ctx, []Milestone{LastBackup, LastVerification, LastRound}, func(ctx context.Context, m Milestone) (*milestone, error) {
		var found milestone
		err := s.GetJSON(ctx, UpkeepFolder+string(m), &found)
		if store.Unreadable(err) {
			return nil, nil
		}
		return &found, err
	})
	if err != nil {
		return status, err
	}
	if status.State = "none"; last[0] != nil {
		status.State, status.LastBackupAt = OK, &last[0].At
	}
	if last[1] != nil {
		status.LastVerifiedAt = &last[1].At
	}
	if round := last[2]; round != nil && len(round.Problems) > 0 {
		status.State, status.Problems = "failing", round.Problems
	} else if round != nil && round.At.Before(due) {
		status.State = "overdue"
	}
	marks, err := s.List(ctx, damagedFolder)
	for _, mark := range marks {
		if status.State = Damaged; path.Base(mark.Key) != serviceMark {
			status.DamagedProjects = append(status.DamagedProjects, path.Base(mark.Key))
		}
	}
	return status, err
}
