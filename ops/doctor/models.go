package doctor

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/store"
	"github.com/galley/galley/ops/config"
	"github.com/galley/galley/ops/stack"
	"github.com/galley/galley/workers/router"
)

// checkLocalModel asks the model for one word.
func checkLocalModel(ctx context.Context, c *config.Config) Check {
	settings := stack.RouterConfig(c)
	settings.Recovery, settings.Pause = time.Millisecond, time.Millisecond
	models := router.New(settings, store.New(store.NewMemory()))
	check, usable := judgeSetup("local model", "GALLEY_MODEL_LOCAL_", models.Status()[0])
	if !usable {
		return check
	}
	_, err := models.For(router.Account{
		Project: "doctor",
		Mode:    func(context.Context) (chat.Mode, error) { return chat.LocalOnly, nil },
		Reserve: func(_ context.Context, bid chat.Bid) (router.Ticket, error) {
			return router.Ticket{Worst: bid.Worst, Settle: func(context.Context, chat.Usage) {}}, nil
		},
	}).Ask(ctx, chat.Request{Messages: []chat.Message{{Role: chat.User, Text: "Answer with one word: ready"}}, MaxTokens: 16})
	if err != nil && !errors.Is(err, chat.ErrCutOff) {
		return Check{check.Name, Failed, err.Error(), "Start the model's server, and check GALLEY_MODEL_LOCAL_URL, _NAME and _API."}
	}
	check.Detail += " answers"
	return check
}

// checkRemoteModel only connects: no request goes there without a project's consent.
func checkRemoteModel(ctx context.Context, c *config.Config) Check {
	check, usable := judgeSetup("remote model", "GALLEY_MODEL_REMOTE_", router.New(stack.RouterConfig(c), nil).Status()[1])
	address, err := url.Parse(c.RemoteURL)
	if !usable || err != nil {
		return check
	}
	dialer := net.Dialer{Timeout: 5 * time.Second}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err != nil {
		return Check{check.Name, Warning, err.Error(), "Check GALLEY_MODEL_REMOTE_URL. Behind a proxy this check fails although calls work."}
	}
	conn.Close()
	check.Detail += "'s server takes connections; nothing was sent, so the key is untested"
	return check
}

func judgeSetup(name, variables string, model chat.Status) (check Check, usable bool) {
	switch model.State {
	case chat.Unset:
		return Check{Name: name, Verdict: OK, Detail: "none; " + variables + "URL and _NAME would set one up"}, false
	case chat.Forbidden:
		return Check{Name: name, Verdict: OK, Detail: "forbidden on this server"}, false
	case chat.Misconfigured:
		return Check{name, Failed, model.Reason, "Correct the " + variables + " settings."}, false
	}
	return Check{Name: name, Verdict: OK, Detail: model.Name}, true
}
