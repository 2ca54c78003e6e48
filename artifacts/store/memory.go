package store

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// Memory is a throwaway Backend, which leaves no text behind on disk.
type Memory struct {
	mu      sync.RWMutex
	objects map[string]memoryObject
}

type memoryObject struct {
	data     []byte
	modified time.Time
}

// NewMemory returns an empty Memory.
func NewMemory() *Memory { return &Memory{objects: map[string]memoryObject{}} }

// Get implements Backend.
func (m *Memory) Get(_ context.Context, key string) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	object, ok := m.objects[key]
	if !ok {
		return nil, ErrNotFound
	}
	return bytes.Clone(object.data), nil
}

// Put implements Backend.
func (m *Memory) Put(_ context.Context, key string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.objects[key] = memoryObject{bytes.Clone(data), time.Now()}
	return nil
}

// Create implements Backend.
func (m *Memory) Create(_ context.Context, key string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.objects[key]; ok {
		return ErrExists
	}
	m.objects[key] = memoryObject{bytes.Clone(data), time.Now()}
	return nil
}

// Delete implements Backend.
func (m *Memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.objects, key)
	return nil
}

// List implements Backend.
func (m *Memory) List(_ context.Context, folder string) ([]Object, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var found []Object
	for key, object := range m.objects {
		if strings.HasPrefix(key, folder) {
			found = append(found, Object{key, int64(len(object.data)), object.modified})
		}
	}
	slices.SortFunc(found, sortsBefore)
	return found, nil
}

// Children implements Backend.
func (m *Memory) Children(ctx context.Context, folder string) ([]string, error) {
	objects, err := m.List(ctx, folder)
	return ChildrenAmong(objects, folder), err
}

// ChildrenAmong is Children for a folder's listing.
func ChildrenAmong(objects []Object, folder string) []string {
	keys := make([]string, len(objects))
	for i, object := range objects {
		keys[i] = folder + strings.SplitAfterN(object.Key[len(folder):], "/", 2)[0]
	}
	return slices.Compact(keys)
}
