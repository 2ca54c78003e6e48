package plugin

import (
	"cmp"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/manuscript"
)

// Status is how a call ended.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Failed  Status = "failed"  // it raised, died, or returned something invalid
	Timeout Status = "timeout" // it met the wall clock
	Killed  Status = "killed"  // it met another limit
)

// Run is the outcome of a plugin's calls for one hook.
type Run struct {
	ID         string    `json:"id" doc:"The plugin."`
	Hook       Hook      `json:"hook"`
	Status     Status    `json:"status" enum:"ok,failed,timeout,killed" doc:"That of the first call that did not end well, if any."`
	Reason     string    `json:"reason,omitempty" doc:"Galley's words, which never quote the plugin or the book."`
	SceneID    string    `json:"scene_id,omitempty" doc:"The scene of the call that failed."`
	Calls      int       `json:"calls"`
	Failures   int       `json:"failures"`
	At         time.Time `json:"at"`
	DurationMS int64     `json:"duration_ms"`
	// These may quote the book, so they go only to those who can read it.
	Traceback string `json:"traceback,omitempty"`
	Output    string `json:"output,omitempty" doc:"The start of what it printed."`
}

// Public returns the run without what may quote the book.
func (r Run) Public() Run {
	r.Traceback, r.Output, r.SceneID = "", "", ""
	return r
}

// Heard is what plugins had to say during a job.
type Heard struct {
	Runs    []Run               `json:"plugins"`
	Notices []manuscript.Notice `json:"notices"`
}

// Summarise folds runs into one for each plugin and hook.
func Summarise(runs ...Run) []Run {
	const maxOutput = 16 << 10
	folded := []Run{}
	for _, run := range runs {
		at := slices.IndexFunc(folded, func(r Run) bool { return r.ID == run.ID && r.Hook == run.Hook })
		if at < 0 {
			folded = append(folded, run)
			continue
		}
		sum := &folded[at]
		if sum.Status == OK && run.Status != OK {
			sum.Status, sum.Reason, sum.SceneID, sum.Traceback = run.Status, run.Reason, run.SceneID, run.Traceback
		}
		sum.Calls, sum.Failures, sum.DurationMS = sum.Calls+run.Calls, sum.Failures+run.Failures, sum.DurationMS+run.DurationMS
		if len(sum.Output) < maxOutput {
			sum.Output += run.Output
		}
	}
	slices.SortStableFunc(folded, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	return folded
}
