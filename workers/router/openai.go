package router

import (
	"cmp"
	"encoding/json"

	"github.com/galley/galley/artifacts/chat"
)

// openAI is the chat completions API, which most servers imitate.
type openAI struct{}

func (openAI) encode(m *model, request chat.Request, quirks quirk) (string, object) {
	body := object{"model": m.name, "stream": request.Stream != nil}
	body["messages"] = functionMessages(request, func(call chat.Call) any { return string(call.Arguments) })
	if quirks&completionTokens != 0 {
		body["max_completion_tokens"] = request.MaxTokens
	} else {
		body["max_tokens"] = request.MaxTokens
	}
	if quirks&noTemperature == 0 {
		body["temperature"] = request.Temperature
	}
	if request.Stream != nil && quirks&noStreamUsage == 0 {
		body["stream_options"] = object{"include_usage": true}
	}
	if request.Schema != nil && quirks&noSchema == 0 {
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "answer", "strict": true, "schema": request.Schema}}
	}
	if len(request.Tools) > 0 {
		body["tools"] = functionTools(request.Tools)
	}
	if m.base.Path == "" {
		return m.route("/v1/chat/completions"), body
	}
	return m.base.JoinPath("chat/completions").String(), body
}

// functionMessages is a conversation as OpenAI and Ollama take it. They differ
// in whether a call's arguments are a string or an object.
func functionMessages(request chat.Request, arguments func(chat.Call) any) []object {
	var messages []object
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	for _, message := range request.Messages {
		encoded := object{"role": message.Role, "content": message.Text}
		var calls []object
		for _, call := range message.Calls {
			calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": arguments(call)}})
			encoded["tool_calls"] = calls
		}
		if message.Role == chat.ToolResult {
			encoded["tool_call_id"] = message.Answers.ID
		}
		messages = append(messages, encoded)
	}
	return messages
}

func functionTools(tools []chat.Tool) []object {
	encoded := make([]object, len(tools))
	for i, tool := range tools {
		encoded[i] = object{"type": "function", "function": tool}
	}
	return encoded
}

// functionMessage is a reply, or a piece of one, from OpenAI or Ollama.
type functionMessage struct {
	Content          json.RawMessage `json:"content"`
	Refusal          string          `json:"refusal"`
	Reasoning        string          `json:"reasoning"`
	ReasoningContent string          `json:"reasoning_content"`
	Thinking         string          `json:"thinking"`
	ToolCalls        []struct {
		Index    *int   `json:"index"`
		ID       string `json:"id"`
		Function struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

func (f *functionMessage) addTo(into *answer) {
	var text string
	var parts []struct{ Type, Text string }
	if json.Unmarshal(f.Content, &text) != nil && json.Unmarshal(f.Content, &parts) == nil {
		for _, part := range parts {
			if part.Type == "text" {
				text += part.Text
			}
		}
	}
	into.write(text)
	into.reasoning.WriteString(cmp.Or(f.ReasoningContent, f.Reasoning, f.Thinking))
	for _, piece := range f.ToolCalls {
		index := len(into.calls)
		if piece.Index != nil {
			index = *piece.Index
		} else if piece.Function.Name == "" {
			index--
		}
		call := into.call(index)
		call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
		var arguments string
		if json.Unmarshal(piece.Function.Arguments, &arguments) != nil {
			arguments = string(piece.Function.Arguments)
		}
		call.arguments.WriteString(arguments)
	}
	if f.Refusal != "" {
		into.finish("refusal")
	}
}

func (openAI) decode(value []byte, into *answer) error {
	var chunk struct {
		Choices []struct {
			Message      *functionMessage `json:"message"`
			Delta        *functionMessage `json:"delta"`
			FinishReason string           `json:"finish_reason"`
		} `json:"choices"`
		Usage *struct {
			Input  *int `json:"prompt_tokens"`
			Output *int `json:"completion_tokens"`
			Total  int  `json:"total_tokens"`
		} `json:"usage"`
	}
	if err := json.Unmarshal(value, &chunk); err != nil {
		return err
	}
	if usage := chunk.Usage; usage != nil {
		into.input, into.output = usage.Input, usage.Output
		if usage.Input != nil && usage.Output != nil { // Some servers count reasoning only in the total.
			*into.output = max(*usage.Output, usage.Total-*usage.Input)
		}
	}
	for _, choice := range chunk.Choices[:min(len(chunk.Choices), 1)] {
		if message := cmp.Or(choice.Delta, choice.Message); message != nil {
			message.addTo(into)
		}
		into.ended = into.ended || choice.Delta == nil && choice.Message != nil
		if into.stop != "refusal" {
			into.finish(choice.FinishReason)
		}
	}
	return nil
}
