package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/store"
)

// Damage is an object that a project needs and cannot read.
type Damage struct {
	Key     string
	Missing bool
	// Part is what it holds, for these scenes in these snapshots.
	Part      string
	SceneIDs  []string
	Snapshots Spans
}

// Inspection is a project as the store holds it, whatever is cached.
type Inspection struct {
	// Head is the newest entry that is whole, and Book what can be read of it.
	Head *View
	Book manuscript.Book
	// Last is the number of the log's last entry, whole or not.
	Last int64
	// Snapshots counts those whose content is kept.
	Snapshots int
	Damage    []Damage
}

// Inspect reads the log, and all the content that is kept as of its last
// entry, and passes each whole object to visit once. It is safe beside writers
// and collectors: visit may get more than the outcome needs, but never less.
func (p *Project) Inspect(ctx context.Context, visit func(key string, body []byte) error) (Inspection, error) {
	if manuscript.CheckID("project", p.ID) != nil {
		return Inspection{}, p.missing()
	}
	if _, err := p.HeadEntry(ctx); fault.Is(err, fault.NotFound) {
		if filling, unknown := p.projects.Filling(ctx, p.ID); filling || unknown != nil {
			return Inspection{}, cmp.Or(unknown, err)
		}
	}
	uncached := NewProjects(p.projects.store).Open(p.ID)
	in := inspector{project: uncached, walk: newWalk(nil), damage: map[string]*Damage{}}
	in.walk.visit = visit
	for {
		found, err := in.pass(ctx)
		if !errors.Is(err, errCollected) {
			return found, err
		}
	}
}

// inspector keeps what it has read, so each pass reads only what is new.
type inspector struct {
	project *Project
	walk    *walk
	read    int64
	head    Entry
	entries []Entry // The snapshots.
	damage  map[string]*Damage
}

func (in *inspector) pass(ctx context.Context) (found Inspection, err error) {
	overtaken := in.head
	if err := in.readLog(ctx); err != nil {
		return found, err
	}
	found.Head, found.Last = in.project.view(in.head), in.read
	in.walk.blobs = found.Head.blobs
	if overtaken.Seq > 0 && overtaken.Generation == in.head.Generation {
		// This process remembers a collector's entry that the store has lost.
		in.walk.blobs.generation = math.MaxInt
	}
	pruned, err := found.Head.PrunedSpans(ctx)
	if isDamage(err) { // What is kept is unknown, and the head surely is.
		pruned = Spans{{1, in.head.LastSnapshot - 1}}
	} else if err != nil {
		return found, err
	}
	entries := slices.DeleteFunc(slices.Clone(in.entries), func(e Entry) bool { return pruned.Has(e.Seq) })
	found.Snapshots = len(entries)

	damage := maps.Clone(in.damage)
	err = in.walk.through(ctx, append(entries, in.head), func(e Entry, u use, cause error) error {
		key := in.walk.blobs.key(u.ref)
		if damage[key] == nil {
			damage[key] = &Damage{Key: key, Missing: errors.Is(cause, errLost), Part: u.part}
		}
		return in.blame(ctx, damage[key], e, u)
	})
	if err != nil {
		return found, err
	}
	for _, key := range slices.Sorted(maps.Keys(damage)) {
		found.Damage = append(found.Damage, *damage[key])
	}
	found.Book, _, err = found.Head.salvage(ctx)
	return found, err
}

// readLog goes by a listing, which shows an entry beyond a gap.
func (in *inspector) readLog(ctx context.Context) error {
	p := in.project
	objects, err := p.projects.store.List(ctx, LogFolder(p.ID))
	if err != nil {
		return err
	}
	var seqs []int64
	for _, last := range store.LogHeads(objects) {
		for ; in.read < last; in.read++ {
			seqs = append(seqs, in.read+1)
		}
	}
	if in.read == 0 {
		return p.missing()
	}
	for batch := range slices.Chunk(seqs, walkBatch) {
		bodies, faults := make([][]byte, len(batch)), make([]error, len(batch))
		err := store.Each(ctx, batch, func(ctx context.Context, i int, seq int64) error {
			bodies[i], faults[i] = p.projects.store.Get(ctx, p.log.Key(seq))
			return nil
		})
		for i := 0; i < len(batch) && err == nil; i++ {
			err = in.addEntry(batch[i], bodies[i], faults[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *inspector) addEntry(seq int64, body []byte, err error) error {
	key := in.project.log.Key(seq)
	var entry Entry
	if err == nil && (json.Unmarshal(body, &entry) != nil || entry.Seq != seq) {
		err = store.ErrDamaged
	}
	if missing := errors.Is(err, store.ErrNotFound); missing || isDamage(err) {
		in.damage[key] = &Damage{Key: key, Missing: missing, Part: PartLog, Snapshots: Spans{{seq, seq}}}
		return nil
	} else if err != nil {
		return err
	}
	if in.head = entry; entry.Snapshot != nil {
		in.entries = append(in.entries, kept(entry))
	}
	return in.walk.visit(key, body)
}

// blame adds the scenes and the snapshot that one use of a blob costs.
func (in *inspector) blame(ctx context.Context, damage *Damage, e Entry, u use) error {
	if u.part == PartRecords || u.part == PartLog {
		return nil
	}
	damage.Snapshots.add(e.LastSnapshot)
	var order structure
	switch u.part {
	case PartText:
		order.Scenes = []string{u.key}
	case PartScenes:
		if err := in.walk.blobs.getJSON(ctx, e.Tree.Structure, &order); err != nil && !isDamage(err) {
			return err
		}
	}
	root := in.walk.nodes[e.Tree.Scenes]
	for _, id := range order.Scenes {
		if u.part == PartScenes && root != nil {
			if _, inRoot := root.Rows[id]; inRoot || root.Pages[pageOf(id)] != u.ref {
				continue
			}
		}
		if i, listed := slices.BinarySearch(damage.SceneIDs, id); !listed {
			damage.SceneIDs = slices.Insert(damage.SceneIDs, i, id)
		}
	}
	return nil
}
