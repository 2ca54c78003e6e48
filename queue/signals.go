package queue

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// The topics of signals. Each is followed by what it concerns.
const (
	topicWake    = "wake:"    // a lane has a new task
	topicEvents  = "events:"  // a project's stream has grown
	topicPassing = "passing:" // a project has an event that is not kept
	topicEnded   = "ended:"   // a job has ended
	topicRevoked = "revoked"  // a job was cancelled, so its running tasks should look
)

// signals are hints between processes, over one pub/sub channel. They can be
// lost, so whoever waits for one also polls.
type signals struct {
	redis   *redis.Client
	channel string
	pubsub  *redis.PubSub
	toWake  chan struct{}

	mu        sync.RWMutex
	listeners map[string]map[*func(string)]bool
	unwoken   map[Lane]bool
}

func listen(ctx context.Context, client *redis.Client) (*signals, error) {
	// Channels are shared by all of a server's databases.
	channel := fmt.Sprint("galley:signals:", client.Options().DB)
	pubsub := client.Subscribe(ctx, channel)
	if _, err := pubsub.ReceiveTimeout(ctx, client.Options().ReadTimeout); err != nil {
		pubsub.Close()
		return nil, err
	}
	return &signals{
		redis: client, channel: channel, pubsub: pubsub, toWake: make(chan struct{}, 1),
		listeners: map[string]map[*func(string)]bool{}, unwoken: map[Lane]bool{},
	}, nil
}

func (s *signals) run(ctx context.Context) {
	var both sync.WaitGroup
	both.Go(func() {
		for message := range s.pubsub.Channel(redis.WithChannelSize(4096)) {
			topic, body, _ := strings.Cut(message.Payload, " ")
			s.deliver(topic, body)
		}
	})
	for ctx.Err() == nil {
		select {
		case <-s.toWake:
			s.mu.Lock()
			lanes := s.unwoken
			s.unwoken = map[Lane]bool{}
			s.mu.Unlock()
			for lane := range lanes {
				_ = s.send(ctx, topicWake+string(lane), "") // Workers poll too.
			}
		case <-ctx.Done():
		}
	}
	s.pubsub.Close()
	both.Wait()
}

func (s *signals) send(ctx context.Context, topic, body string) error {
	return s.redis.Publish(ctx, s.channel, topic+" "+body).Err()
}

// wake tells every worker that a lane has work. A burst costs one signal.
func (s *signals) wake(lane Lane) {
	s.mu.Lock()
	s.unwoken[lane] = true
	s.mu.Unlock()
	nudge(s.toWake)
}

// deliver calls this process's listeners.
func (s *signals) deliver(topic, body string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for listener := range s.listeners[topic] {
		(*listener)(body)
	}
}

// on calls listener, which must not block, for each signal until stop.
func (s *signals) on(topic string, listener func(body string)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listeners[topic] == nil {
		s.listeners[topic] = map[*func(string)]bool{}
	}
	s.listeners[topic][&listener] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.listeners[topic], &listener); len(s.listeners[topic]) == 0 {
			delete(s.listeners, topic)
		}
	}
}

// bell returns a channel that is ready once a signal has come since it was last read.
func (s *signals) bell(topic string) (rung <-chan struct{}, stop func()) {
	bell := make(chan struct{}, 1)
	return bell, s.on(topic, func(string) { nudge(bell) })
}

func nudge(bell chan<- struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}
