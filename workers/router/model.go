package router

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
)

// model is one configured model, and what has been learnt about its server.
type model struct {
	name, api, key string
	remote         bool
	base           *url.URL
	protocol       protocol
	price          chat.Price
	unpriced       bool
	window         int
	problem        error // With its settings.
	client         *http.Client

	quirks     atomic.Uint32
	localUntil atomic.Int64           // Until when, in Unix seconds, it is known not to forward.
	gaveUp     atomic.Int64           // When a call last did, in Unix nanoseconds, unless one has succeeded since.
	trouble    atomic.Pointer[string] // Of the last attempt; empty if that went well.
}

func newModel(settings Endpoint, remote bool) *model {
	if settings.URL == "" && settings.Name == "" {
		return nil
	}
	m := &model{remote: remote, client: newClient(remote)}
	m.problem = m.configure(settings)
	return m
}

func (m *model) String() string {
	if m.remote {
		return fmt.Sprintf("the remote model %q", m.name)
	}
	return fmt.Sprintf("the local model %q", m.name)
}

// setting is the start of the names of the model's settings.
func (m *model) setting() string {
	if m.remote {
		return "GALLEY_MODEL_REMOTE"
	}
	return "GALLEY_MODEL_LOCAL"
}

func (m *model) misconfigured() error {
	if m.problem == nil {
		return nil
	}
	return fault.New(fault.Validation, "%s cannot be used: %w", m, m.problem)
}

// route returns the address of a path below the server's root, whether or not
// the configured URL ends in the API's own prefix.
func (m *model) route(path string) string {
	root := *m.base
	root.Path, root.RawPath = strings.TrimSuffix(strings.TrimSuffix(root.Path, "/v1"), "/api")+path, ""
	return root.String()
}

// fingerprint covers everything that shapes a reply.
func (m *model) fingerprint(request chat.Request) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode([]any{m.api, m.name, m.remote, request}) // Ask has checked that it encodes.
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

func (m *model) status() chat.Status {
	if m == nil {
		return chat.Status{State: chat.Unset}
	}
	status := chat.Status{State: chat.Untried, Name: m.name, API: m.api, Context: m.window, Price: m.price}
	if m.unpriced {
		status.Reason = "its price is assumed; set GALLEY_MODEL_REMOTE_USD_IN and _USD_OUT"
	}
	switch trouble := m.trouble.Load(); {
	case m.problem != nil:
		status.State, status.Reason = chat.Misconfigured, m.problem.Error()
	case trouble != nil && *trouble != "":
		status.State, status.Reason = chat.Failing, *trouble
	case trouble != nil:
		status.State = chat.Ready
	}
	return status
}
