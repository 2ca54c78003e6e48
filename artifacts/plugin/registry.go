package plugin

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// The bounds on the registry, and on one plugin's ZIP.
const (
	MaxPlugins     = 100
	MaxBundleBytes = 32 << 20
)

// State says whether a plugin is subscribed.
type State string

// The states. Only an enabled plugin's hooks are called.
const (
	Disabled State = "disabled"
	Starting State = "starting"
	Enabled  State = "enabled"
)

// Plugin is an installed plugin.
type Plugin struct {
	Manifest
	State       State     `json:"state" enum:"disabled,starting,enabled"`
	Reason      string    `json:"reason,omitempty" doc:"Why Galley left it disabled."`
	Digest      string    `json:"digest" doc:"The SHA-256 of the manifest as it is signed, which covers the code."`
	Signer      string    `json:"signer,omitempty" doc:"The key in the operator's keyring that signed it."`
	Source      Source    `json:"source,omitzero"`
	InstalledAt time.Time `json:"installed_at"`
}

// Source is where a plugin was installed from. It is zero for an upload.
type Source struct {
	URL  string `json:"url,omitempty" doc:"A manifest or a bundle."`
	Path string `json:"path,omitempty" doc:"A folder, manifest or bundle on the workers, below a configured root."`
}

// Record is a Plugin with what only workers need.
type Record struct {
	Plugin
	Bundle    string `json:"bundle"`              // the key of its ZIP in the store
	Lifecycle []Hook `json:"lifecycle,omitempty"` // the functions that it has
	// The job that last set out to start it, when, and whether that job was only
	// to put it in place.
	Resting   bool      `json:"resting,omitempty"`
	Starter   string    `json:"starter,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
}

// Registry is the set of installed plugins. Every worker reads its head before
// a call, so a change takes effect everywhere at once.
type Registry struct {
	store *store.Store
	log   store.Log[[]Record]
}

// OpenRegistry returns the registry in s.
func OpenRegistry(s *store.Store) Registry {
	return Registry{s, store.OpenLog[[]Record](s, "plugins/registry/")}
}

// BundleKey names a place for a bundle. No two uploads share one, so deleting
// a removed plugin's cannot race with installing it again.
func BundleKey(unique string) string { return "plugins/bundles/" + unique }

// List returns every plugin, in the order of their ids.
func (r Registry) List(ctx context.Context) ([]Record, error) {
	_, records, err := r.log.Head(ctx)
	return records, err
}

// Active lists the enabled plugins that wanted accepts and a project has not
// switched off. The project may be empty.
func (r Registry) Active(ctx context.Context, project string, wanted func(Record) bool) ([]Record, error) {
	records, err := r.List(ctx)
	records = slices.DeleteFunc(records, func(record Record) bool { return record.State != Enabled || !wanted(record) })
	if len(records) == 0 || project == "" {
		return records, err
	}
	choices, err := r.In(project).Choices(ctx)
	return slices.DeleteFunc(records, func(record Record) bool { return choices[record.ID].Off }), err
}

// Subscribers lists the plugins that are called for a hook in a project.
func (r Registry) Subscribers(ctx context.Context, project string, hook Hook) ([]Record, error) {
	return r.Active(ctx, project, func(record Record) bool { return slices.Contains(record.Hooks, hook) })
}

// Get returns one plugin, or NotFound.
func (r Registry) Get(ctx context.Context, id string) (Record, error) {
	records, err := r.List(ctx)
	if at, found := find(records, id); found {
		return records[at], nil
	} else if err == nil {
		err = NotInstalled(id)
	}
	return Record{}, err
}

// NotInstalled is the error for an unknown plugin id.
func NotInstalled(id string) error {
	return fault.New(fault.NotFound, "there is no plugin %.80q", id)
}

// Change replaces a plugin's record with what change makes of it, and returns
// both. A zero Record stands for an absent one. The function may run more than
// once, and may return store.ErrUnchanged.
func (r Registry) Change(ctx context.Context, id string, change func(Record) (Record, error)) (before, after Record, err error) {
	_, _, err = r.log.Append(ctx, func(_ int64, records []Record) (_ []Record, err error) {
		before = Record{}
		at, found := find(records, id)
		if found {
			before = records[at]
			records = slices.Delete(records, at, at+1)
		}
		if after, err = change(before); err != nil {
			after = before
			return nil, err
		}
		if after.ID == "" {
			return records, nil
		} else if len(records) >= MaxPlugins {
			return nil, invalid("a service can have %d plugins; remove one first", MaxPlugins)
		}
		return slices.Insert(records, at, after), nil
	})
	return before, after, err
}

func find(records []Record, id string) (int, bool) {
	return slices.BinarySearchFunc(records, id, func(r Record, id string) int { return strings.Compare(r.ID, id) })
}
