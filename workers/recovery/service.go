// Package recovery makes and restores backups, verifies and repairs what is
// stored, applies retention, and upgrades the store's format.
//
// Its work needs only the store, so the command line can do it with no server.
package recovery

import (
	"time"

	"github.com/galley/galley/artifacts/backup"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

// Service is safe beside writers, and beside itself in any number of processes.
type Service struct {
	Store    *store.Store
	Projects *history.Projects
}

func (s Service) now() time.Time { return s.Projects.Now().UTC() }

// Vault holds a project's backups or, for "", the installation's.
func (s Service) Vault(project string) backup.Vault {
	return backup.Vault{Store: s.Store, Project: project}
}
