package queue

import (
	"context"
	"testing"
	"time"

	"github.com/hibiken/asynq"
)

// The waker knows Asynq's dequeue by keys that are private to it. If an upgrade
// changed them, nothing would ever wait on the unbuffered channel below.
func TestTheWakerKnowsAsynqsDequeue(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		woken, stopping := make(chan struct{}), make(chan struct{})
		client := r.Broker.Client()
		defer client.Close()
		client.AddHook(newWaker(Bulk, woken, stopping))
		server := asynq.NewServerFromRedisClient(client, asynq.Config{Queues: map[string]int{string(Bulk): 1}, LogLevel: asynq.FatalLevel})
		must(t, server.Start(asynq.HandlerFunc(func(context.Context, *asynq.Task) error { return nil })))
		defer server.Shutdown()
		defer close(stopping)
		select {
		case woken <- struct{}{}:
		case <-time.After(patience):
			t.Error("an idle server never waited to be woken")
		}
	})
}
