package fetch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/galley/galley/artifacts/fault"
)

// Nothing is dialled here.
func TestPublic(t *testing.T) {
	t.Parallel()
	for want, addresses := range map[bool]string{
		true: "93.184.215.14 172.32.0.1 2606:2800::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if Public(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want %v", address, want)
			}
		}
	}
}

func TestRequestsAreGuarded(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	forbidden := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer forbidden.Close()
	alias := strings.Replace(forbidden.URL, "127.0.0.1", "localhost", 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/away":
			http.Redirect(w, r, alias, http.StatusFound)
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = io.WriteString(w, r.Method+r.Header.Get("X-Key")+string(body))
		}
	}))
	defer site.Close()
	open := Guard{AllowPrivate: true}
	models := Guard{AllowPrivate: true, Models: []string{"", forbidden.URL + "/v1"}}
	named := Guard{AllowPrivate: true, Host: func(name string) error {
		if name != "127.0.0.1" {
			return fault.New(fault.Forbidden, "not named")
		}
		return nil
	}}
	if response, err := models.Do(t.Context(), Request{URL: site.URL, Method: "PUT", Headers: map[string]string{"x-key": "k"}, Body: "b"}, 5); err != nil || string(response.Body) != "PUTkb" {
		t.Errorf("got %q, %v", response.Body, err)
	}
	for _, c := range []struct {
		guard     Guard
		url, want string
	}{
		{Guard{}, forbidden.URL, "private address"},
		{Guard{}, alias, "private address"},
		{models, forbidden.URL + "/other", "model endpoint"},
		{models, alias, "model endpoint"},
		{models, site.URL + "/away", "model endpoint"},
		{named, alias, "not named"},
		{named, site.URL + "/away", "not named"},
		{open, site.URL + "/loop", "more than 3 redirects"},
		{open, site.URL, "over the limit of 2 bytes"},
		{open, "file://" + t.TempDir(), "must start with http"},
		{open, strings.Replace(alias, "l", "ｌ", 1), "in ASCII"},
	} {
		if _, err := c.guard.Do(t.Context(), Request{URL: c.url}, 2); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.url, err, c.want)
		}
	}
	if reached.Load() != 0 {
		t.Error("a refused server was reached")
	}
}
