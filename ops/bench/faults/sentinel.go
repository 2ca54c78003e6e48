package faults

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/galley/galley/integration/testbed"
)

// sentinel is a Redis, its replica, and a Sentinel that watches them.
type sentinel struct {
	servers []*testbed.Server
	watcher *testbed.Server
	asking  *redis.SentinelClient
}

func (s *sentinel) start() error {
	for range 2 {
		server, err := testbed.StartRedis("--repl-diskless-sync-delay", "0")
		if err != nil {
			return err
		}
		s.servers = append(s.servers, server)
	}
	// Not on the command line, so that a server that was promoted restarts as master.
	host, port, _ := net.SplitHostPort(s.servers[0].Addr)
	err := command(s.servers[1], "replicaof", host, port)
	if err == nil {
		err = eventually(func() error { return inSync(s.servers[1]) })
	}
	if err == nil {
		s.watcher, err = testbed.StartSentinel("galley", s.servers[0])
	}
	if err == nil {
		s.asking = redis.NewSentinelClient(&redis.Options{Addr: s.watcher.Addr})
	}
	return err
}

func (s *sentinel) url() string { return "redis-sentinel://" + s.watcher.Addr + "?master=galley" }

func command(server *testbed.Server, args ...any) error {
	client := redis.NewClient(&redis.Options{Addr: server.Addr})
	defer client.Close()
	return client.Do(context.Background(), args...).Err()
}

func inSync(replica *testbed.Server) error {
	client := redis.NewClient(&redis.Options{Addr: replica.Addr})
	defer client.Close()
	if !strings.Contains(client.Info(context.Background(), "replication").Val(), "master_link_status:up") {
		return errors.New("the replica is not in sync")
	}
	return nil
}

func (s *sentinel) master() (*testbed.Server, error) {
	address, err := s.asking.GetMasterAddrByName(context.Background(), "galley").Result()
	if err != nil {
		return nil, err
	}
	return s.servers[slices.IndexFunc(s.servers, func(server *testbed.Server) bool { return server.Addr == strings.Join(address, ":") })], nil
}

func (s *sentinel) wipe() error {
	master, err := s.master()
	if err != nil {
		return err
	}
	return command(master, "flushall")
}

// restart brings the master back empty. Sentinel is too slow to notice.
func (s *sentinel) restart(meanwhile func() error) error {
	master, err := s.master()
	if err != nil {
		return err
	}
	master.Kill()
	return errors.Join(meanwhile(), master.Start())
}

// failOver cuts the replica off for a moment and kills the master, so that the
// one that Sentinel promotes lacks the last writes.
func (s *sentinel) failOver() error {
	old, err := s.master()
	if err != nil {
		return err
	}
	replica := s.servers[1-slices.Index(s.servers, old)]
	if err := eventually(func() error { return inSync(replica) }); err != nil {
		return err
	}
	ctx := context.Background()
	if err := errors.Join(command(replica, "config", "set", "masterauth", "wrong"), command(old, "client", "kill", "type", "replica")); err != nil {
		return err
	}
	time.Sleep(500 * time.Millisecond)
	old.Kill()
	if err := s.asking.Set(ctx, "galley", "down-after-milliseconds", "500").Err(); err != nil {
		return err
	}
	err = eventually(func() error {
		if now, err := s.master(); err != nil || now == old {
			return fmt.Errorf("the replica was not promoted: %w", err)
		}
		return nil
	})
	return errors.Join(err, s.asking.Set(ctx, "galley", "down-after-milliseconds", "600000").Err())
}

func (s *sentinel) close() {
	if s.watcher != nil {
		s.asking.Close()
		s.watcher.Remove()
	}
	for _, server := range s.servers {
		server.Remove()
	}
}
