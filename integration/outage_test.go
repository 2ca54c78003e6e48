package integration

import (
	"strings"
	"testing"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/client"
)

func TestAnOutageShowsNoAddressToAStranger(t *testing.T) {
	t.Parallel()
	redis := testbed.RedisServer(t)
	minio, bucket := testbed.MinIOServer(t)
	gateway := newUser(t, append(bucket.Env(), "GALLEY_REDIS_URL=redis://"+redis.Addr, "GALLEY_TOKEN=secret")...).start("gateway")
	url := gateway.url()
	redis.Kill()
	minio.Kill()

	stranger := &client.Client{URL: url, Token: "wrong"}
	for path, away := range map[string]string{"/readyz": "Redis and the store", "/projects": "the store", "/nowhere": "the store"} {
		err := stranger.Get(t.Context(), path, nil)
		if wantFault(t, err, fault.Unavailable, away); strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("%s said: %v", path, err)
		}
	}
	gateway.await("Redis at " + redis.Addr)
	admin := &client.Client{URL: url, Token: "secret"}
	wantFault(t, admin.Get(t.Context(), "/projects", nil), fault.Unavailable, minio.Addr)
}
