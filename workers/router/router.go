// Package router is the one door to language models. It chooses a model within
// a project's consent, pays for each attempt in advance, retries, and caches.
// It speaks the OpenAI, Ollama and Anthropic protocols on net/http, with no
// second layer of retries beneath its own.
package router

import (
	"cmp"
	"context"
	"errors"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// Router holds the configured models. It is safe for concurrent use.
type Router struct {
	config        Config
	store         *store.Store
	local, remote *model // Nil if not set up.
}

// New never fails and makes no request: a bad setting shows in Status, and in
// the error of each call that needs that model. Replies are cached in s.
func New(config Config, s *store.Store) *Router {
	config.Recovery = cmp.Or(config.Recovery, defaultRecovery)
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.Pause = cmp.Or(config.Pause, defaultPause)
	return &Router{config: config, store: s, local: newModel(config.Local, false), remote: newModel(config.Remote, true)}
}

// Account is a project's side of a call.
type Account struct {
	Project string
	// Mode is asked before every attempt, so withdrawn consent holds at once.
	Mode func(context.Context) (chat.Mode, error)
	// Reserve pays for an attempt in advance, or refuses it.
	Reserve func(context.Context, chat.Bid) (Ticket, error)
}

// Ticket is leave to make one attempt.
type Ticket struct {
	// Worst is the use that is paid for.
	Worst chat.Usage
	// Settle is called once, with Worst if the real use is unknown.
	Settle func(context.Context, chat.Usage)
}

// For returns the model that answers on an account.
func (r *Router) For(account Account) chat.Model { return session{r, account} }

// ErrNoModel is in the error of a call for which no model is set up.
var ErrNoModel = errors.New("no model is set up")

// choose lists the models that a mode allows, in the order to try them.
func (r *Router) choose(mode chat.Mode) ([]*model, error) {
	var models []*model
	if r.local != nil && mode != chat.RemoteOnly {
		models = append(models, r.local)
	}
	if r.remote != nil && mode.AllowsRemote() && !r.config.ForbidRemote {
		models = append(models, r.remote)
	}
	switch {
	case len(models) > 0:
		return models, models[0].misconfigured()
	case mode.AllowsRemote() && r.config.ForbidRemote && (r.remote != nil || mode == chat.RemoteOnly):
		return nil, fault.New(fault.Forbidden, "the project's ai_mode is %s, but this server forbids remote models (GALLEY_MODEL_FORBID_REMOTE); use a local one", mode)
	case mode == chat.RemoteOnly:
		return nil, fault.New(fault.Validation, "%w for ai_mode remote_only; set GALLEY_MODEL_REMOTE_URL, _NAME and _KEY, and start Galley again", ErrNoModel)
	case r.remote != nil && !r.config.ForbidRemote:
		return nil, fault.New(fault.Forbidden, "%w for ai_mode local_only; set GALLEY_MODEL_LOCAL_URL and GALLEY_MODEL_LOCAL_NAME, "+
			"or have the project's owner allow the remote model by changing ai_mode", ErrNoModel)
	}
	return nil, fault.New(fault.Validation, "%w; start a model server such as Ollama or llama-server, "+
		"set GALLEY_MODEL_LOCAL_URL (as in http://127.0.0.1:11434/v1) and GALLEY_MODEL_LOCAL_NAME, and start Galley again", ErrNoModel)
}

// Offer describes a model that a project may use.
type Offer struct {
	Model  string
	Remote bool
	Price  chat.Price
	Window int
}

// Offers lists the models that a mode allows, the first choice first. It fails
// as a call would.
func (r *Router) Offers(mode chat.Mode) ([]Offer, error) {
	models, err := r.choose(mode)
	if err != nil {
		return nil, err
	}
	var offers []Offer
	for _, m := range models {
		if m.problem == nil {
			offers = append(offers, Offer{m.name, m.remote, m.price, m.window})
		}
	}
	return offers, nil
}

// Status describes the local and the remote model, as this process has found
// them. It makes no request.
func (r *Router) Status() []chat.Status {
	local, remote := r.local.status(), r.remote.status()
	local.Role, remote.Role = "local", "remote"
	if r.config.ForbidRemote {
		remote.State, remote.Reason = chat.Forbidden, "GALLEY_MODEL_FORBID_REMOTE is set"
	}
	return []chat.Status{local, remote}
}
