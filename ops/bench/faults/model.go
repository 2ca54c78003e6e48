package faults

import (
	"errors"
	"regexp"
	"sync"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/integration/scripted"
)

// Each reply reports this use, which at the prices below costs callMicros. No
// reservation is above worstMicros.
const (
	replyTokens = 10
	callMicros  = replyTokens
	worstMicros = 8192
)

// model is a paid remote model that can be made to hold its answer.
type model struct {
	*scripted.Server

	mu      sync.Mutex
	seen    map[string]time.Time // By the number in a call's instructions.
	holding chan string
	release chan struct{}
}

func startModel() *model {
	m, numbered := &model{seen: map[string]time.Time{}}, regexp.MustCompile(`variant \d+`)
	m.Server = scripted.Serve(func(request scripted.Request) scripted.Reply {
		call := numbered.FindString(request.Prompt)
		m.mu.Lock()
		holding, release := m.holding, m.release
		m.seen[call], m.holding = time.Now(), nil
		m.mu.Unlock()
		if holding != nil {
			holding <- call
			<-release
		}
		return scripted.Reply{Text: "Mira woke at last, in " + call + ".", Usage: chat.Usage{Input: len(request.Prompt) / 4, Output: replyTokens}}
	})
	return m
}

func (m *model) env() []string {
	return append(m.Env("REMOTE"), "GALLEY_MODEL_REMOTE_KEY=key", "GALLEY_MODEL_REMOTE_USD_IN=0", "GALLEY_MODEL_REMOTE_USD_OUT=1")
}

// holdNext waits for a call, and keeps it open until release.
func (m *model) holdNext() (call string, release func(), err error) {
	holding, released := make(chan string, 1), make(chan struct{})
	m.mu.Lock()
	m.holding, m.release = holding, released
	m.mu.Unlock()
	select {
	case call := <-holding:
		return call, func() { close(released) }, nil
	case <-time.After(patience):
		close(released)
		return "", nil, errors.New("no call reached the model")
	}
}

func (m *model) lastSeen(call string) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.seen[call]
}
