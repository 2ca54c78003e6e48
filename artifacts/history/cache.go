package history

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	cacheBytes   = 16 << 20
	cacheEntries = 16 << 10
)

// cache keeps what was recently read of blobs. They never change, so it is
// never stale.
type cache[T any] struct {
	mu    sync.Mutex
	bytes int
	lru   *simplelru.LRU[string, cached[T]]
}

type cached[T any] struct {
	value T
	bytes int
}

func newCache[T any]() *cache[T] {
	c := &cache[T]{}
	c.lru, _ = simplelru.NewLRU(cacheEntries, func(_ string, old cached[T]) { c.bytes -= old.bytes }) // Fails only for a size below 1.
	return c
}

func (c *cache[T]) get(key string) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.lru.Get(key)
	return found.value, ok
}

func (c *cache[T]) add(key string, value T, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes > cacheBytes/4 || c.lru.Contains(key) {
		return
	}
	c.lru.Add(key, cached[T]{value, bytes})
	for c.bytes += bytes; c.bytes > cacheBytes; {
		c.lru.RemoveOldest()
	}
}
