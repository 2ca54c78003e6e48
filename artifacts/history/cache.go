package history

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	cacheBytes   = 32 << 20
	cacheEntries = 16 << 10
)

// blobCache keeps recently used blobs. They never change, so it is never stale.
type blobCache struct {
	mu    sync.Mutex
	bytes int
	lru   *simplelru.LRU[string, []byte]
}

func newBlobCache() *blobCache {
	c := &blobCache{}
	c.lru, _ = simplelru.NewLRU(cacheEntries, func(_ string, content []byte) { c.bytes -= len(content) }) // Fails only for a size below 1.
	return c
}

func (c *blobCache) get(key string) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lru.Get(key)
}

func (c *blobCache) add(key string, content []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(content) > cacheBytes/8 || c.lru.Contains(key) {
		return
	}
	c.lru.Add(key, content)
	for c.bytes += len(content); c.bytes > cacheBytes; {
		c.lru.RemoveOldest()
	}
}
