// Package tasks declares each task's arguments, result and validation: all
// that the gateway and the workers must agree on.
package tasks

import (
	"time"

	"github.com/galley/galley/artifacts/backup"
	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/queue"
)

// Tick is the scheduler's beat. Periodic work hangs on it.
type Tick struct {
	queue.Yields[queue.None]
	// Number counts intervals since 1970, so every scheduler gives the same one.
	Number   int64         `json:"tick"`
	At       time.Time     `json:"at"`
	Interval time.Duration `json:"interval"`
}

func (Tick) Kind() string     { return "tick" }
func (Tick) Lane() queue.Lane { return queue.Bulk }

// Status asks the Overseer how things stand.
type Status struct{ queue.Yields[Overview] }

func (Status) Kind() string     { return "status" }
func (Status) Lane() queue.Lane { return queue.Interactive }

// Overview is the Overseer's part of the status.
type Overview struct {
	Tasks        []queue.Tally `json:"tasks"`
	Models       []chat.Status `json:"models"`
	Plugins      PluginStatus  `json:"plugins"`
	Problems     []string      `json:"problems" doc:"What needs the operator's attention, such as a setting that is invalid."`
	BackupStatus backup.Status `json:"backup_status"`
}
