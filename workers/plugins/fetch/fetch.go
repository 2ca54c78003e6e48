// Package fetch makes the HTTP requests that somebody else chose: a plugin's,
// and an install's. It bounds their size, time and redirects, and judges each
// address as it is dialled, so that a name cannot change its meaning in between.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/galley/galley/artifacts/fault"
)

// The bounds on one request.
const (
	Timeout      = 30 * time.Second
	MaxRedirects = 3
)

// Guard says where requests may go.
type Guard struct {
	AllowPrivate bool
	// Host, if set, is asked about the first host and each that it redirects to.
	Host func(name string) error
	// Models are the URLs of model endpoints, which are refused under any name.
	Models []string
}

// Request is an HTTP request.
type Request struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// Response is a whole HTTP response.
type Response struct {
	URL    *url.URL // after redirects
	Status int
	Header http.Header
	Body   []byte
}

// Do sends a request, and reads a body of at most limit bytes. Its errors are
// faults that quote neither the URL's path and query nor the body.
func (g Guard) Do(ctx context.Context, request Request, limit int64) (Response, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, cmp.Or(request.Method, http.MethodGet), request.URL, strings.NewReader(request.Body))
	if err != nil || outgoing.Method == http.MethodConnect {
		return Response{}, fault.New(fault.Validation, "the URL or the method is not valid")
	}
	outgoing.Header.Set("User-Agent", "galley")
	for name, value := range request.Headers {
		outgoing.Header.Set(name, value)
	}
	if err := g.admit(outgoing.URL); err != nil {
		return Response{}, err
	}
	response, err := g.client(ctx).Do(outgoing)
	if err != nil {
		return Response{}, explain(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return Response{}, explain(err)
	} else if int64(len(body)) > limit {
		return Response{}, fault.New(fault.Validation, "the response is over the limit of %d bytes", limit)
	}
	return Response{URL: response.Request.URL, Status: response.StatusCode, Header: response.Header, Body: body}, nil
}

// client uses no proxy, which would dial on the guard's behalf.
func (g Guard) client(ctx context.Context) *http.Client {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.admitAddress(ctx, target)
	}}
	return &http.Client{
		Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if len(earlier) > MaxRedirects {
				return fault.New(fault.Validation, "there were more than %d redirects", MaxRedirects)
			} else if earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
				return fault.New(fault.Forbidden, "a redirect led away from https")
			}
			return g.admit(next.URL)
		},
	}
}

func explain(err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	} else if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fault.New(fault.Unavailable, "the request failed: %w", err)
}
