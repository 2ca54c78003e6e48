package router

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/fault"
)

// outage is a failure that may pass. Its text follows the model's name.
type outage struct {
	why   string
	after time.Duration // The least wait that the server asked for.
}

func (o *outage) Error() string { return o.why }

// quirk is a set of departures from the usual request that a server needs.
type quirk uint32

const (
	completionTokens quirk = 1 << iota // It wants max_completion_tokens.
	noTemperature
	noStreamUsage
	noSchema
)

var errAdapted = errors.New("the request has to be sent in another form")

// rejection turns a server's complaint into an error. The complaint may repeat
// the prompt or the key, so none of its words are passed on.
func (m *model) rejection(status int, header http.Header, complaint []byte, request chat.Request, sent quirk) error {
	lower := strings.ToLower(string(complaint))
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
	}
	invalid := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	var needs quirk
	switch {
	case status == http.StatusPaymentRequired, says("insufficient_quota", "exceeded your current quota", "billing_", "credit balance", "spend limit", "spend_limit", "spend cap", "usage limit"):
		return fault.New(fault.BudgetExceeded, "the account behind %s has used up its quota with the provider", m).With("limit", "provider")
	case status == http.StatusRequestEntityTooLarge, status != http.StatusTooManyRequests && says("exceed_context_size", "context_length",
		"context length", "context size", "context window", "context limit", "prompt is too long", "input is too long", "maximum model length"):
		return m.failure(chat.ErrTooLong)
	case len(request.Tools) > 0 && says("does not support tools", "tools param requires", "enable-auto-tool-choice", "tools is not supported", "unsupported param: tools"):
		return m.failure(chat.ErrNoTools)
	case invalid && says("content_filter", "content_policy"):
		return m.failure(chat.ErrRefused)
	case invalid && says("max_completion_tokens"):
		needs = completionTokens
	case invalid && says("temperature"):
		needs = noTemperature
	case invalid && says("stream_options"):
		needs = noStreamUsage
	case invalid && request.Schema != nil && says("response_format", "json_schema", "output_config", "output format"):
		needs = noSchema
	}
	switch {
	case needs&^sent != 0:
		m.quirks.Or(uint32(needs))
		return errAdapted
	case status == http.StatusOK:
		return &outage{why: "reported an error in the middle of its reply"}
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= 500:
		return &outage{why: fmt.Sprintf("answered with HTTP %d", status), after: retryAfter(header.Get("Retry-After"))}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return m.unusable("refused the key (HTTP %d); check %s_KEY", status, m.setting())
	case status == http.StatusNotFound:
		return m.unusable("was not found (HTTP 404); check %s_NAME, _URL and _API", m.setting())
	case status < 400:
		return m.unusable("answered with HTTP %d, and text is never sent on to another address; check %s_URL", status, m.setting())
	}
	return m.unusable("rejected the request (HTTP %d); see the model server's log, and check %s_NAME and _API", status, m.setting())
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

// unreachable leaves out the error's own text, which holds the URL and with it
// any secret.
func (m *model) unreachable(err error) error {
	if errors.Is(err, errPublicAddress) {
		return m.notLocal("is at a public address")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return m.unusable("has a certificate that is not trusted; check %s_URL", m.setting())
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return &outage{why: "cannot be reached at " + m.base.Host + "; is its server running?"}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &outage{why: "did not answer in time"}
	}
	return &outage{why: "closed the connection without an answer"}
}

func (m *model) unusable(format string, args ...any) error {
	return fault.New(fault.Validation, "%s %s", m, fmt.Sprintf(format, args...))
}

// failure names the model in one of chat's errors. Sending the same request
// again would only cost more, so the code is a permanent one.
func (m *model) failure(err error) error {
	if errors.Is(err, chat.ErrTooLong) {
		return fault.New(fault.Validation, "%s: %w (Galley takes that limit to be %d tokens; set %s_CONTEXT to the server's)", m, err, m.window, m.setting())
	}
	return fault.New(fault.Validation, "%s: %w", m, err)
}

// observe keeps an attempt's outcome for Status, and returns its error.
func (m *model) observe(ctx context.Context, err error) error {
	switch {
	case err == nil:
		m.trouble.Store(new(""))
		m.gaveUp.Store(0)
	case ctx.Err() != nil:
		return ctx.Err()
	case !errors.Is(err, errAdapted) && !errors.Is(err, chat.ErrTooLong) && !errors.Is(err, chat.ErrNoTools):
		m.trouble.Store(new(err.Error()))
	}
	return err
}
