package queue

import (
	"context"
	"encoding/json"
	"fmt"
)

// Resync is the event that tells a subscriber to read the state again, because
// events that it missed are gone.
const Resync = "resync"

// maxEventResult is the largest result that a job's event repeats.
const maxEventResult = 32 << 10

// Event is news of a project, as a subscriber receives it.
type Event struct {
	Name      string          `json:"event"`
	ProjectID string          `json:"project_id"`
	Cursor    string          `json:"cursor"`
	Data      json.RawMessage `json:"data"`
}

// Publish adds an event to a project's stream. Data holds ids and counts, never
// text. An event that follows from a commit goes through Draft.Emit instead,
// so that a crash cannot lose it.
func (q *Queue) Publish(ctx context.Context, project, name string, data any) error {
	encoded, err := encodeData(name, data)
	if err == nil {
		_, err = q.step(ctx, "emit", project, name, encoded)
	}
	return err
}

// Pass sends an event to those who are subscribed now, and keeps it nowhere, so
// it may hold text, such as a model's reply as it streams in.
func (q *Queue) Pass(ctx context.Context, project, name string, data any) error {
	encoded, err := encodeData(name, data)
	if err != nil {
		return err
	}
	return q.away(q.signals.send(ctx, topicPassing+project, name+" "+string(encoded)))
}

func encodeData(name string, data any) ([]byte, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, fmt.Errorf("encode the event %s: %w", name, err)
	}
	if string(encoded) == "null" {
		return []byte("{}"), nil
	}
	return encoded, nil
}

// event returns the name and data of the event that announces a job's state.
// Only journalled jobs have any.
func (s spec) event(job Job) (name string, data []byte) {
	if !s.Journalled {
		return "", []byte{}
	}
	if len(job.Result) > maxEventResult {
		job.Result = nil
	}
	if job.Error != nil { // Its details may quote the manuscript.
		job.Error = new(*job.Error)
		job.Error.Details = map[string]any{}
	}
	data, _ = json.Marshal(job) // Its result was JSON already.
	return "job." + string(job.State), data
}
