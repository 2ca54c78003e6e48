package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/galley/galley/artifacts/fault"
)

// A silent Redis is reported within these times.
const (
	dialPatience  = time.Second
	replyPatience = 2 * time.Second
)

// Broker makes clients of one Redis. It also serves as Asynq's connection option.
type Broker struct {
	// Address says where Redis is, without its password.
	Address string
	connect func() *redis.Client
	stop    func()
}

// Client returns a new client, which the caller closes.
func (b *Broker) Client() *redis.Client {
	quietenRedis()
	return b.connect()
}

// MakeRedisClient implements asynq.RedisConnOpt.
func (b *Broker) MakeRedisClient() any { return b.Client() }

// Close stops an embedded Redis.
func (b *Broker) Close() {
	if b.stop != nil {
		b.stop()
	}
}

// ParseBroker reads redis:// and rediss:// addresses as go-redis does, and
// redis-sentinel://[[user]:password@]host:port[,host:port…][/db]?master=NAME,
// with an optional sentinel_password. It contacts nothing.
func ParseBroker(address string) (*Broker, error) {
	if rest, ok := strings.CutPrefix(address, "redis-sentinel://"); ok {
		return parseSentinel(rest)
	}
	options, err := redis.ParseURL(address)
	if err != nil { // It would quote the password.
		return nil, fault.New(fault.Validation, "the address of Redis must be redis://, rediss:// or redis-sentinel://, then [:password@]host:port[/db]")
	}
	return direct(options), nil
}

func direct(options *redis.Options) *Broker {
	options.Protocol, options.DisableIdentity, options.ContextTimeoutEnabled = 2, true, true
	options.MaxRetries, options.DialerRetries = 1, 1
	if options.DialTimeout == 0 {
		options.DialTimeout = dialPatience
	}
	if options.ReadTimeout == 0 {
		options.ReadTimeout = replyPatience
	}
	return &Broker{Address: options.Addr, connect: func() *redis.Client { return redis.NewClient(new(*options)) }}
}

func parseSentinel(rest string) (*Broker, error) {
	// A list of hosts is not a URL's host, so it is cut out first.
	end := strings.IndexAny(rest+"/", "/?")
	start := strings.LastIndex(rest[:end], "@") + 1
	hosts := rest[start:end]
	parsed, err := url.Parse("redis://" + rest[:start] + "sentinels" + rest[end:])
	db := 0
	if err == nil && len(parsed.Path) > 1 {
		db, err = strconv.Atoi(parsed.Path[1:])
	}
	if err != nil || hosts == "" || parsed.Query().Get("master") == "" {
		return nil, fault.New(fault.Validation, "a Sentinel address must be redis-sentinel://[:password@]host:port[,host:port][/db]?master=NAME")
	}
	password, _ := parsed.User.Password()
	return &Broker{Address: hosts, connect: func() *redis.Client {
		return redis.NewFailoverClient(&redis.FailoverOptions{
			MasterName: parsed.Query().Get("master"), SentinelAddrs: strings.Split(hosts, ","),
			SentinelPassword: parsed.Query().Get("sentinel_password"),
			Username:         parsed.User.Username(), Password: password, DB: db,
			Protocol: 2, DisableIdentity: true, ContextTimeoutEnabled: true,
			MaxRetries: 1, DialerRetries: 1, DialTimeout: dialPatience, ReadTimeout: replyPatience,
		})
	}}, nil
}

// EmbedBroker starts a Redis inside this process. It listens on loopback, so
// it has a random password.
func EmbedBroker() (*Broker, error) {
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.StartAddr("127.0.0.1:0"); err != nil {
		return nil, fmt.Errorf("start the in-process Redis: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go every(ctx, time.Second, func() { server.FastForward(time.Second) }) // Nothing else expires its keys.
	broker := direct(&redis.Options{Addr: server.Addr(), Password: password, ReadTimeout: 30 * time.Second})
	broker.Address, broker.stop = "in-process", func() { cancel(); server.Close() }
	return broker, nil
}

// quietenRedis stops go-redis from printing errors that it also returns.
var quietenRedis = sync.OnceFunc(func() { redis.SetLogger(silence{}) })

type silence struct{}

func (silence) Printf(context.Context, string, ...any) {}
