package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/queue"
)

// listener follows the project over the websocket, and resumes on any gateway.
type listener struct {
	stop func()

	mu sync.Mutex
	// spells are the unbroken runs of events: a resync starts another.
	spells []spell
}

type spell struct {
	from   time.Time
	events []queue.Event
}

func listen(c *cluster) *listener {
	ctx, cancel := context.WithCancel(context.Background())
	l := &listener{stop: cancel}
	go func() {
		for cursor := ""; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			feed, err := c.client().Subscribe(ctx, "book", cursor)
			if err != nil {
				continue
			}
			if cursor == "" {
				l.hear(queue.Event{Name: queue.Resync})
			}
			for event, err := feed.Next(); err == nil; event, err = feed.Next() {
				l.hear(event)
			}
			cursor = feed.Cursor
			feed.Close()
		}
	}()
	return l
}

func (l *listener) hear(event queue.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if event.Name == queue.Resync {
		l.spells = append(l.spells, spell{from: time.Now()})
	} else {
		last := &l.spells[len(l.spells)-1]
		last.events = append(last.events, event)
	}
}

// named returns a field of each event of one name, in order.
func (s spell) named(name, field string) (values []string) {
	for _, event := range s.events {
		var data map[string]any
		if event.Name == name && json.Unmarshal(event.Data, &data) == nil {
			values = append(values, fmt.Sprint(data[field]))
		}
	}
	return values
}

// check shows that between resyncs no snapshot is missed or repeated and no
// job ends twice, and that since the last, every job's end was heard.
func (l *listener) check(w *work) error {
	last := client.Request{Method: http.MethodPut, Path: "/projects/book/scenes/sc_0001", Header: http.Header{"If-Match": {"*"}}, Body: map[string]string{"text": "The end."}}
	if err := w.do(last, nil); err != nil {
		return err
	}
	snapshots, err := all[struct{ ID string }](w.cluster, "/projects/book/snapshots")
	if err != nil {
		return err
	}
	var ids []string
	for _, snapshot := range slices.Backward(snapshots) {
		ids = append(ids, snapshot.ID)
	}
	return eventually(func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		w.report.Events, w.report.Resyncs = 0, len(l.spells)-1
		var heard, ended []string
		for _, spell := range l.spells {
			w.report.Events += len(spell.events)
			if heard = spell.named("snapshot.created", "snapshot_id"); len(heard) > 0 {
				if from := slices.Index(ids, heard[0]); from < 0 || !slices.Equal(heard, ids[from:min(from+len(heard), len(ids))]) {
					return fmt.Errorf("the websocket told of the snapshots %v among %v", heard, ids)
				}
			}
			ended = slices.Sorted(slices.Values(spell.named("job.succeeded", "id")))
			if len(slices.Compact(slices.Clone(ended))) != len(ended) {
				return fmt.Errorf("the websocket ended a job twice: %v", ended)
			}
		}
		if !slices.Contains(heard, ids[len(ids)-1]) {
			return errors.New("the websocket never told of the last save")
		}
		for _, job := range w.jobs {
			if job.ProjectID == "book" && job.sentAt.After(l.spells[len(l.spells)-1].from) && !slices.Contains(ended, job.ID) {
				return fmt.Errorf("the websocket never told of the end of %s", job.ID)
			}
		}
		return nil
	})
}
