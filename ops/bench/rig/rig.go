// Package rig gives benchmarks the real program, real servers, and ways to
// measure them.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/client"
)

// Token is the administrator's token of every service that a Rig starts.
const Token = "token-of-the-benchmark"

// Rig owns a temporary folder and what is started in it.
type Rig struct {
	Dir string
	// Galley is the program's path.
	Galley  string
	cleanup []func()
}

// New builds the program from the module that the working folder is in, unless
// BENCH_GALLEY names one.
func New() (*Rig, error) {
	dir, err := os.MkdirTemp("", "galley-bench-")
	if err != nil {
		return nil, err
	}
	r := &Rig{Dir: dir, Galley: os.Getenv("BENCH_GALLEY"), cleanup: []func(){func() { os.RemoveAll(dir) }}}
	if r.Galley != "" {
		return r, nil
	}
	r.Galley = filepath.Join(dir, "galley")
	build := exec.Command("go", "build", "-o", r.Galley, "github.com/galley/galley/ops/galley")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		r.Close()
		return nil, fmt.Errorf("build galley: %w\n%s", err, output)
	}
	return r, nil
}

// Close ends everything that was started.
func (r *Rig) Close() {
	for _, cleanup := range slices.Backward(r.cleanup) {
		cleanup()
	}
	r.cleanup = nil
}

// Servers starts a Redis and a MinIO, and returns the settings that name them.
func (r *Rig) Servers() (redis, minio *testbed.Server, env []string, err error) {
	if redis, err = testbed.StartRedis(); err != nil {
		return nil, nil, nil, err
	}
	r.cleanup = append(r.cleanup, redis.Remove)
	if minio, err = testbed.StartMinIO(); err != nil {
		return nil, nil, nil, err
	}
	r.cleanup = append(r.cleanup, minio.Remove)
	return redis, minio, append(testbed.NewBucket(minio).Env(), "GALLEY_REDIS_URL=redis://"+redis.Addr), nil
}

// Serve starts galley up or galley gateway, and returns a client of it.
func (r *Rig) Serve(env []string, args ...string) (*client.Client, *Process, error) {
	p, err := r.Start(env, args...)
	if err != nil {
		return nil, nil, err
	}
	url, err := p.Await(`is listening","url":"([^"]+)"`)
	return &client.Client{URL: url, Token: Token}, p, err
}
