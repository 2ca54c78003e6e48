package plugin

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"

	"github.com/galley/galley/artifacts/store"
)

// MaxMemoryBytes bounds the keys and values of one Memory together.
const MaxMemoryBytes = 64 << 10

// Memory is a plugin's key-value state in one project.
type Memory map[string]json.RawMessage

// With returns a copy with changes made, in which null deletes a key.
func (m Memory) With(changes Memory) (Memory, error) {
	next, size := Memory{}, 0
	maps.Copy(next, m)
	maps.Copy(next, changes)
	for key, value := range next {
		if len(value) == 0 || string(value) == "null" {
			delete(next, key)
		} else if size += len(key) + len(value); size > MaxMemoryBytes {
			return nil, invalid("a plugin's state may take %d bytes in a project", MaxMemoryBytes)
		}
	}
	return next, nil
}

func (p Project) memory(id string) store.Log[Memory] {
	return store.OpenLog[Memory](p.registry.store, p.folder()+"state/"+id+"/")
}

// Recall returns a plugin's state.
func (p Project) Recall(ctx context.Context, id string) (Memory, error) {
	_, memory, err := p.memory(id).Head(ctx)
	return memory, err
}

// Remember stores changes to a plugin's state. Racing calls keep each other's
// keys, and the later wins a key that both set.
func (p Project) Remember(ctx context.Context, id string, changes Memory) error {
	_, _, err := p.memory(id).Append(ctx, func(_ int64, memory Memory) (Memory, error) {
		next, err := memory.With(changes)
		if err == nil && (len(next)+len(memory) == 0 || reflect.DeepEqual(next, memory)) {
			err = store.ErrUnchanged
		}
		return next, err
	})
	return err
}
