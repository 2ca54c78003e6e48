package tasks

import (
	"github.com/galley/galley/artifacts/companion"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/queue"
)

// Loop critiques scenes, proposes fixes, waits for the author's decisions, and
// checks again what was accepted.
type Loop struct {
	queue.Yields[companion.Loop]
	SceneIDs      []string `json:"scene_ids,omitempty" doc:"All scenes if absent."`
	Rubric        string   `json:"rubric,omitempty"`
	Model         bool     `json:"model,omitempty" doc:"Have a model critique and re-check too."`
	ModelRewrites bool     `json:"model_rewrites,omitempty" doc:"With model, have it propose a rewrite for what it has found."`
}

func (Loop) Kind() string     { return "loop" }
func (Loop) Lane() queue.Lane { return queue.Bulk }

func (t Loop) Validate() error {
	if t.ModelRewrites && !t.Model {
		return fault.New(fault.Validation, "model_rewrites goes with model")
	}
	return nil
}

// WakeLoops has a project's loops look at the author's decisions.
type WakeLoops struct{ queue.Yields[queue.None] }

func (WakeLoops) Kind() string     { return "loop.wake" }
func (WakeLoops) Lane() queue.Lane { return queue.Interactive }

// Onboarding welcomes a project's first import.
type Onboarding struct {
	queue.Yields[Onboarded]
	SnapshotID string `json:"snapshot_id"`
}

func (Onboarding) Kind() string     { return "onboarding" }
func (Onboarding) Lane() queue.Lane { return queue.Bulk }

// Onboarded says what onboarding did.
type Onboarded struct {
	Steps []string `json:"steps" doc:"Those that are switched on, of snapshot, critique, analytics and cast."`
	Cast  int      `json:"cast" doc:"How many characters it proposed."`
	Offer string   `json:"offer,omitempty" doc:"A setting that is off and worth switching on."`
}
