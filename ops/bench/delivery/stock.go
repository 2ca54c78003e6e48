package delivery

import (
	"context"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"golang.org/x/sync/errgroup"
)

// stock is Asynq with its defaults.
type stock struct {
	client  *asynq.Client
	server  *asynq.Server
	pending sync.WaitGroup
}

func startStock(address string, started chan<- time.Time) (contender, error) {
	redis := asynq.RedisClientOpt{Addr: address}
	s := &stock{client: asynq.NewClient(redis), server: asynq.NewServer(redis, asynq.Config{Concurrency: slots, LogLevel: asynq.FatalLevel})}
	return s, s.server.Start(asynq.HandlerFunc(func(_ context.Context, task *asynq.Task) error {
		if task.Type() == "timed" {
			started <- time.Now()
		} else {
			s.pending.Done()
		}
		return nil
	}))
}

func (s *stock) send(ctx context.Context) error {
	_, err := s.client.EnqueueContext(ctx, asynq.NewTask("timed", nil))
	return err
}

// move enqueues from as many goroutines as there are slots, so that the worker
// never runs dry and sleeps.
func (s *stock) move(ctx context.Context, count int) error {
	s.pending.Add(count)
	var senders errgroup.Group
	for sender := range slots {
		senders.Go(func() (err error) {
			for i := sender; i < count && err == nil; i += slots {
				_, err = s.client.EnqueueContext(ctx, asynq.NewTask("empty", nil))
			}
			return err
		})
	}
	if err := senders.Wait(); err != nil {
		return err
	}
	s.pending.Wait()
	return nil
}

func (s *stock) close() {
	s.server.Shutdown()
	s.client.Close()
}
