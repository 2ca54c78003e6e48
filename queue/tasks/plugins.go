package tasks

import (
	"encoding/json"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/queue"
)

// InstallPlugin installs a plugin, or another version of one, and enables it.
// Like ManagePlugin it avoids the plugins' own lane, which one of them may have
// clogged.
type InstallPlugin struct {
	queue.Yields[plugin.Listing]
	Source plugin.Source `json:"source,omitzero"`
	// Upload is the key of a bundle in the store.
	Upload   string `json:"upload,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

func (InstallPlugin) Kind() string     { return "plugin.install" }
func (InstallPlugin) Lane() queue.Lane { return queue.Interactive }

// Validate requires exactly one source.
func (t InstallPlugin) Validate() error {
	if t.Upload == "" && (t.Source.URL == "") == (t.Source.Path == "") {
		return fault.New(fault.Validation, `send {"url"}, {"path"} or a ZIP file, and only one of them`)
	}
	return nil
}

// PluginAction is something that an administrator does to an installed plugin.
type PluginAction string

// The actions.
const (
	EnablePlugin  PluginAction = "enable"
	DisablePlugin PluginAction = "disable"
	ReloadPlugin  PluginAction = "reload"
	RemovePlugin  PluginAction = "remove"
)

// ManagePlugin acts on an installed plugin.
type ManagePlugin struct {
	queue.Yields[plugin.Listing]
	ID     string       `json:"id"`
	Action PluginAction `json:"action"`
}

func (ManagePlugin) Kind() string     { return "plugin.manage" }
func (ManagePlugin) Lane() queue.Lane { return queue.Interactive }

// CallHook is one call of one plugin's hook.
type CallHook struct {
	queue.Yields[HookResult]
	Plugin     string      `json:"plugin"`
	Hook       plugin.Hook `json:"hook"`
	SnapshotID string      `json:"snapshot_id,omitempty"`
	SceneID    string      `json:"scene_id,omitempty"`
	// Payload holds ids and counts. Text waits in the store, under Parcel.
	Payload json.RawMessage `json:"payload,omitempty"`
	Parcel  string          `json:"parcel,omitempty"`
}

// MaxHookRetries is the most that GALLEY_PLUGIN_RETRIES can be.
const MaxHookRetries = 3

func (CallHook) Kind() string     { return "plugin.hook" }
func (CallHook) Lane() queue.Lane { return queue.Plugin }
func (CallHook) Retries() int     { return MaxHookRetries }

// HookResult is how a call ended, and what it adds to its job. It is zero if the
// plugin was no longer subscribed.
type HookResult struct {
	Run       plugin.Run           `json:"run"`
	Notices   []manuscript.Notice  `json:"notices,omitempty"`
	Findings  []manuscript.Finding `json:"findings,omitempty"`
	Edits     []manuscript.Edit    `json:"edits,omitempty"`
	Vetoed    []string             `json:"vetoed,omitempty"`
	Artifacts []HookArtifact       `json:"artifacts,omitempty"`
}

// HookArtifact is a file that waits in the store to join an export.
type HookArtifact struct {
	Name   string `json:"name"`
	Parcel string `json:"parcel"`
}

// Report has a project's plugins write their reports.
type Report struct {
	queue.Yields[plugin.Heard]
	IfStale bool `json:"if_stale,omitempty" doc:"Pass over plugins that have reported on the book as it is."`
}

func (Report) Kind() string     { return "report" }
func (Report) Lane() queue.Lane { return queue.Interactive }

// PluginStatus is the plugins' part of the status, as one worker sees it.
type PluginStatus struct {
	Available bool             `json:"available"`
	Reason    string           `json:"reason,omitempty" doc:"Why no plugin can run."`
	Python    string           `json:"python,omitempty" doc:"The interpreter's version."`
	Layers    []Layer          `json:"layers" doc:"What the sandbox's self-test found."`
	Installed []plugin.Listing `json:"installed"`
}

// Layer is one of a sandbox's protections, and whether it holds.
type Layer struct {
	Name   string `json:"name"`
	Holds  bool   `json:"holds"`
	Detail string `json:"detail" doc:"What enforces it, or why nothing does."`
}

// AnalyzeSaved has plugins read scenes that have just changed.
type AnalyzeSaved struct {
	queue.Yields[queue.None]
	SnapshotID string   `json:"snapshot_id"`
	SceneIDs   []string `json:"scene_ids"`
}

func (AnalyzeSaved) Kind() string     { return "plugin.saved" }
func (AnalyzeSaved) Lane() queue.Lane { return queue.Interactive }
