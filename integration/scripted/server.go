// Package scripted is a model server for tests. It listens on loopback, speaks
// the OpenAI, Ollama and Anthropic protocols, and answers as its script says.
package scripted

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/galley/galley/artifacts/chat"
)

// APIs lists the protocols.
func APIs() []string { return []string{"openai", "ollama", "anthropic"} }

// Request is a request for a reply, as the server got it.
type Request struct {
	// N counts the requests before this one.
	N      int
	Header http.Header
	Body   map[string]any
	// Prompt is every string in the system prompt and the messages.
	Prompt string
	// Gone is closed when the client hangs up.
	Gone <-chan struct{}
}

// Has reports whether the prompt holds a text.
func (r Request) Has(text string) bool { return strings.Contains(r.Prompt, text) }

// Fenced returns the first text that chat.Fence has set apart with a tag.
func (r Request) Fenced(tag string) string {
	_, rest, _ := strings.Cut(r.Prompt, "<"+tag+">\n")
	text, _, _ := strings.Cut(rest, "\n</"+tag+">")
	return text
}

// Reply is what the server does. The zero value is a whole reply with no content.
type Reply struct {
	Text  string
	Calls []chat.Call
	// CutOff ends the reply as the output limit would.
	CutOff bool
	// Usage defaults to a token for every four bytes. NoUsage leaves it out.
	Usage   chat.Usage
	NoUsage bool
	// Broken stops the reply short of its end.
	Broken bool

	// Status, if set, sends Header and Raw in place of all the above.
	Status int
	Header http.Header
	Raw    string
}

// Server is a running scripted model.
type Server struct {
	// URL ends in /v1, which suits every protocol.
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	requests []Request
	touched  int
	routes   map[string]string
}

// Start serves a script, which may be called concurrently, until the test ends.
func Start(t testing.TB, script func(Request) Reply) *Server {
	s := Serve(script)
	t.Cleanup(s.Close)
	return s
}

// Serve is Start for a benchmark, which closes it.
func Serve(script func(Request) Reply) *Server {
	s := &Server{routes: map[string]string{}}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, script) }))
	s.URL = s.server.URL + "/v1"
	return s
}

// Close hangs up on every client.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// InTurn is a script that gives each reply once, and the last from then on.
func InTurn(replies ...Reply) func(Request) Reply {
	return func(r Request) Reply { return replies[min(r.N, len(replies)-1)] }
}

// Route gives a fixed answer on another path.
func (s *Server) Route(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[path] = body
}

// Requests returns the requests for a reply so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Touched counts the requests of any kind.
func (s *Server) Touched() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.touched
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, script func(Request) Reply) {
	speak := map[string]func(Reply, bool) []string{"/v1/chat/completions": openAI, "/api/chat": ollama, "/v1/messages": anthropic}[r.URL.Path]
	request := Request{Header: r.Header, Gone: r.Context().Done()}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request.Body) // The script sees a nil Body.
	request.Prompt = flatten([]any{request.Body["system"], request.Body["messages"]})

	s.mu.Lock()
	s.touched++
	fixed, routed := s.routes[r.URL.Path]
	if speak != nil {
		request.N = len(s.requests)
		s.requests = append(s.requests, request)
	}
	s.mu.Unlock()

	reply := Reply{Status: http.StatusNotFound}
	if routed {
		reply = Reply{Status: http.StatusOK, Raw: fixed}
	} else if speak != nil {
		reply = script(request)
	}
	if reply.Status != 0 {
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Raw)
		return
	}
	if reply.Usage == (chat.Usage{}) {
		reply.Usage = chat.Usage{Input: len(request.Prompt)/4 + 1, Output: len(reply.Text)/4 + 1}
	}
	pieces := speak(reply, request.Body["stream"] == true)
	if reply.Broken {
		pieces = pieces[:len(pieces)/2]
	}
	for _, piece := range pieces {
		_, _ = io.WriteString(w, piece)
		_ = http.NewResponseController(w).Flush()
	}
}

func flatten(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			text += flatten(item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text += flatten(value[key])
		}
	}
	return text
}
