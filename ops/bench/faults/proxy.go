package faults

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// proxy stands before the store, and can slow requests or lose replies.
type proxy struct {
	*httptest.Server
	delay, toDelay, toDrop atomic.Int64
	// receipts holds the ids of the jobs whose receipt the store has taken or shown.
	receipts sync.Map
}

func startProxy(store string) *proxy {
	p := &proxy{}
	p.Server = httptest.NewServer(&httputil.ReverseProxy{
		Transport: &http.Transport{MaxIdleConnsPerHost: 64},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", store // The Host header stays, as it is signed.
			if p.toDelay.Add(-1) >= 0 {
				time.Sleep(time.Duration(p.delay.Load()))
			}
		},
		ModifyResponse: func(r *http.Response) error {
			if key := r.Request.URL.Path; r.StatusCode == http.StatusOK && strings.Contains(key, "/jobs/receipts/") {
				p.receipts.Store(path.Base(key), true)
			}
			if r.Request.Method == http.MethodPut && p.toDrop.Add(-1) >= 0 {
				return errors.New("dropped")
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	return p
}

func (p *proxy) slow(delay time.Duration, requests int) error {
	p.delay.Store(int64(delay))
	return spend(&p.toDelay, requests)
}

// dropReplies lets so many writes through, and hangs up instead of answering.
func (p *proxy) dropReplies(writes int) error { return spend(&p.toDrop, writes) }

func spend(budget *atomic.Int64, count int) error {
	budget.Store(int64(count))
	return eventually(func() error {
		if budget.Load() > 0 {
			return errors.New("nothing reaches the store")
		}
		return nil
	})
}

func (p *proxy) hasReceipt(job string) bool {
	_, ok := p.receipts.Load(job)
	return ok
}
