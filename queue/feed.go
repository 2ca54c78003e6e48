package queue

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// flushInterval is how often a feed looks for commits whose writer died before
// it could publish them.
const flushInterval = 5 * time.Second

// Subscriber receives a project's events. Its methods must not block.
type Subscriber interface {
	// Subscribed comes first, with the cursor that the events follow.
	Subscribed(cursor string)
	// Deliver gets an Event as JSON, which it shares with other subscribers.
	Deliver(event []byte)
}

// feed follows one project's stream for all of this process's subscribers.
//
// A cursor is the id of a stream entry, and is good while that entry exists.
// Trimming, a wipe and a failover that loses the tail all remove it.
type feed struct {
	queue   *Queue
	project string
	users   int // Guarded by the queue's mutex.
	stop    context.CancelFunc

	mu          sync.Mutex
	cursor      string
	subscribers map[Subscriber]bool
}

// Subscribe delivers each event after a cursor once and in order, until stop.
// An empty cursor means from now. If the events after it are gone, the first
// event is Resync.
func (q *Queue) Subscribe(ctx context.Context, project, after string, to Subscriber) (stop func(), err error) {
	f := q.holdFeed(project)
	if err := f.add(ctx, after, to); err != nil {
		q.releaseFeed(f)
		return nil, err
	}
	return sync.OnceFunc(func() {
		f.mu.Lock()
		delete(f.subscribers, to)
		f.mu.Unlock()
		q.releaseFeed(f)
	}), nil
}

func (q *Queue) holdFeed(project string) *feed {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := q.feeds[project]
	if f == nil {
		ctx, stop := context.WithCancel(q.life)
		f = &feed{queue: q, project: project, stop: stop, subscribers: map[Subscriber]bool{}}
		q.feeds[project] = f
		f.follow(ctx)
	}
	f.users++
	return f
}

func (q *Queue) releaseFeed(f *feed) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if f.users--; f.users == 0 {
		f.stop()
		delete(q.feeds, f.project)
	}
}

func (f *feed) add(ctx context.Context, after string, to Subscriber) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.catchUp(ctx); err != nil {
		return err
	}
	if after == "" {
		after = f.cursor
	}
	missed, whole, err := f.since(ctx, after, f.cursor)
	if err != nil {
		return err
	}
	if !whole {
		to.Subscribed(f.cursor)
		to.Deliver(f.encode(Resync, f.cursor, "{}"))
	} else {
		to.Subscribed(after)
	}
	for _, entry := range missed {
		if event := f.encodeEntry(entry); event != nil {
			to.Deliver(event)
		}
	}
	f.subscribers[to] = true
	return nil
}

// follow listens at once, and goes on in the background until ctx ends.
func (f *feed) follow(ctx context.Context) {
	grown, stopBell := f.queue.signals.bell(topicEvents + f.project)
	passing := make(chan string, 256)
	stopPassing := f.queue.signals.on(topicPassing+f.project, func(event string) {
		select {
		case passing <- event:
		default:
		}
	})
	go func() {
		defer stopBell()
		defer stopPassing()
		poll, flush := time.NewTicker(pollInterval), time.NewTicker(flushInterval)
		defer poll.Stop()
		defer flush.Stop()
		for {
			// Whatever fails here is tried again at the next tick.
			select {
			case <-ctx.Done():
				return
			case event := <-passing:
				name, data, _ := strings.Cut(event, " ")
				f.mu.Lock()
				f.broadcast(f.encode(name, f.cursor, data))
				f.mu.Unlock()
				continue
			case <-flush.C:
				_ = f.queue.Flush(ctx, f.project)
			case <-grown:
			case <-poll.C:
			}
			f.mu.Lock()
			_ = f.catchUp(ctx)
			f.mu.Unlock()
		}
	}()
}

// catchUp delivers what the stream has gained.
func (f *feed) catchUp(ctx context.Context) error {
	entries, whole, err := f.since(ctx, f.cursor, "+")
	if err != nil {
		return err
	}
	if !whole {
		return f.restart(ctx)
	}
	for _, entry := range entries {
		f.cursor = entry.ID
		if event := f.encodeEntry(entry); event != nil {
			f.broadcast(event)
		}
	}
	return nil
}

// restart moves to the end of the stream, which it marks so that there is one.
func (f *feed) restart(ctx context.Context) error {
	if err := f.queue.Flush(ctx, f.project); err != nil {
		return err
	}
	marking := f.queue.redis.TxPipeline()
	mark := marking.XAdd(ctx, &redis.XAddArgs{Stream: eventsKey + f.project, MaxLen: 1000, Approx: true, Values: []string{"event", ""}})
	marking.Expire(ctx, eventsKey+f.project, 24*time.Hour)
	if _, err := marking.Exec(ctx); err != nil {
		return f.queue.away(err)
	}
	f.cursor = mark.Val()
	f.broadcast(f.encode(Resync, f.cursor, "{}"))
	return nil
}

// since returns the entries after a cursor, and whether they are all there.
func (f *feed) since(ctx context.Context, cursor, last string) ([]redis.XMessage, bool, error) {
	if cursor == last {
		return nil, true, nil
	}
	if !isStreamID(cursor) {
		return nil, false, nil
	}
	entries, err := f.queue.redis.XRange(ctx, eventsKey+f.project, cursor, last).Result()
	if err != nil || len(entries) == 0 || entries[0].ID != cursor {
		return nil, false, f.queue.away(err)
	}
	return entries[1:], true, nil
}

func isStreamID(cursor string) bool {
	isNumber := func(s string) bool { return s != "" && len(s) < 19 && strings.Trim(s, "0123456789") == "" }
	milliseconds, sequence, _ := strings.Cut(cursor, "-")
	return isNumber(milliseconds) && isNumber(sequence)
}

func (f *feed) broadcast(event []byte) {
	for subscriber := range f.subscribers {
		subscriber.Deliver(event)
	}
}

// encodeEntry returns nil for a mark.
func (f *feed) encodeEntry(entry redis.XMessage) []byte {
	name, _ := entry.Values["event"].(string)
	data, _ := entry.Values["data"].(string)
	if name == "" {
		return nil
	}
	return f.encode(name, entry.ID, data)
}

func (f *feed) encode(name, cursor, data string) []byte {
	event, _ := json.Marshal(Event{name, f.project, cursor, json.RawMessage(data)}) // Data was encoded by this package.
	return event
}
