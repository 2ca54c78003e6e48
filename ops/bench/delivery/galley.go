package delivery

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
	"github.com/galley/galley/queue"
)

type timed struct{ queue.Yields[queue.None] }

func (timed) Kind() string     { return "timed" }
func (timed) Lane() queue.Lane { return queue.Interactive }

// parent has so many children, each a parent of none.
type parent struct {
	queue.Yields[queue.None]
	Children int `json:"children,omitempty"`
}

func (parent) Kind() string     { return "parent" }
func (parent) Lane() queue.Lane { return queue.Bulk }

// galley sends through one Queue and works through another, so that, as between
// processes, only Redis can wake the worker.
type galley struct {
	sender *queue.Queue
	stop   func()
}

func startGalley(address string, started chan<- time.Time) (contender, error) {
	broker, err := queue.ParseBroker("redis://" + address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	kept := store.New(store.NewMemory())
	var queues [2]*queue.Queue
	for i := range queues {
		if queues[i], err = queue.Open(ctx, queue.Options{Broker: broker, Store: kept, Projects: history.NewProjects(kept), Log: zap.NewNop()}); err != nil {
			cancel()
			return nil, err
		}
	}
	lanes := map[queue.Lane]int{}
	for _, lane := range queue.Lanes() {
		lanes[lane] = slots
	}
	worker := queues[1].NewWorker(lanes)
	queue.Handle(worker, func(context.Context, timed) (queue.None, error) {
		started <- time.Now()
		return queue.None{}, nil
	})
	queue.Handle(worker, func(ctx context.Context, task parent) (queue.None, error) {
		_, err := queue.Fan(ctx, "all", make([]parent, task.Children))
		return queue.None{}, err
	})
	var running sync.WaitGroup
	running.Go(func() { worker.Run(ctx, 0) })
	running.Go(func() { queues[1].Reconcile(ctx) })
	return &galley{queues[0], func() {
		cancel()
		running.Wait()
		queues[0].Close()
		queues[1].Close()
	}}, nil
}

func (g *galley) send(ctx context.Context) error { return g.sender.Spawn(ctx, queue.Order{}, timed{}) }

func (g *galley) move(ctx context.Context, count int) error {
	_, err := queue.Call(ctx, g.sender, queue.Order{}, parent{Children: count})
	return err
}

func (g *galley) close() { g.stop() }
