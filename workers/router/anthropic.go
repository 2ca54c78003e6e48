package router

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/galley/galley/artifacts/chat"
)

// anthropic is the Messages API.
type anthropic struct{}

func (anthropic) encode(m *model, request chat.Request, quirks quirk) (string, object) {
	body := object{"model": m.name, "max_tokens": request.MaxTokens, "stream": request.Stream != nil, "messages": turns(request.Messages)}
	if request.System != "" {
		body["system"] = request.System
	}
	if quirks&noTemperature == 0 {
		body["temperature"] = min(request.Temperature, 1)
	}
	if request.Schema != nil && quirks&noSchema == 0 {
		body["output_config"] = object{"format": object{"type": "json_schema", "schema": withoutBounds(request.Schema)}}
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters})
		body["tools"] = tools
	}
	return m.route("/v1/messages"), body
}

type turn struct {
	Role    chat.Role `json:"role"`
	Content []object  `json:"content"`
}

// turns gives the results of one reply's calls to one user turn, as the API demands.
func turns(messages []chat.Message) []turn {
	var all []turn
	for _, message := range messages {
		next := turn{Role: message.Role}
		if message.Role == chat.ToolResult {
			next = turn{chat.User, []object{{"type": "tool_result", "tool_use_id": message.Answers.ID, "content": message.Text}}}
		} else if message.Text != "" {
			next.Content = []object{{"type": "text", "text": message.Text}}
		}
		for _, call := range message.Calls {
			next.Content = append(next.Content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments})
		}
		if last := len(all) - 1; last >= 0 && all[last].Role == next.Role {
			all[last].Content = append(all[last].Content, next.Content...)
		} else {
			all = append(all, next)
		}
	}
	return all
}

type contentBlock struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

func (b contentBlock) addTo(into *answer, index int) {
	switch b.Type {
	case "text":
		into.write(b.Text)
	case "tool_use":
		call := into.call(index)
		call.id, call.name = b.ID, b.Name
		if string(b.Input) != "{}" { // In a stream, the arguments follow.
			call.arguments.Write(b.Input)
		}
	}
}

// runningUsage holds totals so far, not increments.
type runningUsage struct {
	Input      int  `json:"input_tokens"`
	CacheRead  int  `json:"cache_read_input_tokens"`
	CacheWrite int  `json:"cache_creation_input_tokens"`
	Output     *int `json:"output_tokens"`
}

func (anthropic) decode(value []byte, into *answer) error {
	var event struct {
		Type       string         `json:"type"`
		Content    []contentBlock `json:"content"`
		StopReason string         `json:"stop_reason"`
		Usage      runningUsage   `json:"usage"`
		Index      int            `json:"index"`
		Block      contentBlock   `json:"content_block"`
		Message    struct {
			Usage runningUsage `json:"usage"`
		} `json:"message"`
		Delta struct {
			Text        string `json:"text"`
			PartialJSON string `json:"partial_json"`
			StopReason  string `json:"stop_reason"`
		} `json:"delta"`
	}
	if err := json.Unmarshal(value, &event); err != nil {
		return err
	}
	for i, block := range event.Content {
		block.addTo(into, i)
	}
	event.Block.addTo(into, event.Index)
	into.write(event.Delta.Text)
	if event.Delta.PartialJSON != "" {
		into.call(event.Index).arguments.WriteString(event.Delta.PartialJSON)
	}
	for _, usage := range []runningUsage{event.Message.Usage, event.Usage} {
		if input := usage.Input + usage.CacheRead + usage.CacheWrite; into.input == nil || input > *into.input {
			into.input = &input
		}
	}
	into.output = cmp.Or(event.Usage.Output, into.output) // The count in message_start is only a first one.
	into.finish(cmp.Or(event.StopReason, event.Delta.StopReason))
	return nil
}

// withoutBounds drops the keywords of a schema that Anthropic's API refuses.
func withoutBounds(schema json.RawMessage) json.RawMessage {
	return regexp.MustCompile(`,"max(Items|Length)":\d+`).ReplaceAll(schema, nil)
}
