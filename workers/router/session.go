package router

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
)

const (
	// longestPause is how many times the first back-off a later one may be.
	longestPause = 32
	// A call that fails within sameOutage back-offs of another's giving up gets
	// no window of its own, or each scene of a book would sit one out.
	sameOutage   = 4
	settleWithin = 30 * time.Second
)

// session is the chat.Model of one account.
type session struct {
	*Router
	account Account
}

func (s session) models(ctx context.Context) ([]*model, error) {
	mode, err := s.account.Mode(ctx)
	if err != nil {
		return nil, err
	}
	return s.choose(mode)
}

// Window is that of the smallest model that may get the request.
func (s session) Window(ctx context.Context) (int, error) {
	models, err := s.models(ctx)
	if err != nil {
		return 0, err
	}
	window := models[0].window
	if last := models[len(models)-1]; last.problem == nil {
		window = min(window, last.window)
	}
	return window, nil
}

// Ask retries with doubling pauses until the recovery window has passed. Only
// an outage moves on to the next model, and only from the second round: any
// other failure is the first model's answer.
func (s session) Ask(ctx context.Context, request chat.Request) (chat.Reply, error) {
	if _, err := json.Marshal(request); err != nil || len(request.Messages) == 0 || request.MaxTokens < 1 {
		return chat.Reply{}, fault.New(fault.Validation, "a request to a model needs a message, an output limit above zero, and schemas that are JSON")
	}
	var deadline time.Time
	notBefore := map[*model]time.Time{}
	for round, pause := 0, s.config.Pause; ; round, pause = round+1, min(2*pause, longestPause*s.config.Pause) {
		models, err := s.models(ctx)
		if err != nil {
			return chat.Reply{}, err
		}
		var last error
		for _, m := range models[:min(round+1, len(models))] {
			if time.Now().Before(notBefore[m]) {
				continue
			}
			reply, err := s.try(ctx, m, request)
			down, ok := errors.AsType[*outage](err)
			if !ok {
				return reply, err
			}
			notBefore[m] = time.Now().Add(down.after)
			last = fault.New(fault.Unavailable, "%w: %s %s", chat.ErrDown, m, down)
		}
		if round == 0 && time.Since(time.Unix(0, models[0].gaveUp.Load())) > sameOutage*s.config.Pause {
			deadline = time.Now().Add(s.config.Recovery)
		}
		soonest := slices.MinFunc(models, func(a, b *model) int { return notBefore[a].Compare(notBefore[b]) })
		wait := max(pause+rand.N(pause/4+1), time.Until(notBefore[soonest]))
		if untried := round+1 < len(models); !untried && wait > time.Until(deadline) {
			models[0].gaveUp.Store(time.Now().UnixNano())
			return chat.Reply{}, cmp.Or[error](last, fault.New(fault.Unavailable, "%w: %s is busy", chat.ErrDown, soonest))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return chat.Reply{}, ctx.Err()
		}
	}
}

// try answers from the cache or from the model. It goes again at once when the
// server has only named a parameter that it does not take.
func (s session) try(ctx context.Context, m *model, request chat.Request) (chat.Reply, error) {
	if err := m.misconfigured(); err != nil {
		return chat.Reply{}, err
	}
	fingerprint := m.fingerprint(request)
	if reply, ok := s.cached(ctx, fingerprint, request); ok {
		return reply, nil
	}
	reply, err := s.attempt(ctx, m, request, fingerprint)
	for errors.Is(err, errAdapted) {
		reply, err = s.attempt(ctx, m, request, fingerprint)
	}
	if err != nil {
		return chat.Reply{}, err
	}
	s.cache(ctx, reply)
	return reply, nil
}

// attempt pays for one request, sends it, and settles.
func (s session) attempt(ctx context.Context, m *model, request chat.Request, fingerprint string) (chat.Reply, error) {
	if request.Floor()+request.MaxTokens > m.window {
		return chat.Reply{}, m.failure(chat.ErrTooLong)
	}
	if err := m.checkLocal(ctx); err != nil {
		return chat.Reply{}, m.observe(ctx, err)
	}
	wanted := request.MaxTokens
	ticket, err := s.account.Reserve(ctx, chat.Bid{
		Model: m.name, Price: m.price, Fingerprint: fingerprint, Timeout: s.config.Timeout,
		Worst:     chat.Usage{Input: request.Ceiling(), Output: wanted},
		MinOutput: min(cmp.Or(request.MinTokens, wanted), wanted),
	})
	if err != nil {
		return chat.Reply{}, err
	}
	var used chat.Usage
	defer func() {
		settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleWithin)
		defer cancel()
		ticket.Settle(settling, used)
	}()
	// Reserving may have waited, and consent may have gone meanwhile.
	if models, err := s.models(ctx); err != nil {
		return chat.Reply{}, err
	} else if !slices.Contains(models, m) {
		return chat.Reply{}, &outage{why: "is no longer allowed"}
	}

	request.MaxTokens = ticket.Worst.Output
	got := newAnswer(request)
	err = m.observe(ctx, m.exchange(ctx, request, s.config.Timeout, got))
	used = got.used(ticket.Worst)
	if err != nil {
		return chat.Reply{}, err
	}
	reply, err := got.reply()
	if errors.Is(err, chat.ErrCutOff) && request.MaxTokens < wanted {
		return chat.Reply{}, fault.New(fault.BudgetExceeded, "what was left of the project's budget did not cover a whole reply; raise the hard cap to go on")
	} else if err != nil {
		return chat.Reply{}, m.failure(err)
	}
	reply.Model, reply.Remote, reply.Fingerprint, reply.Usage = m.name, m.remote, fingerprint, used
	return reply, nil
}
