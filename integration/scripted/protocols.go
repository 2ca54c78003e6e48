package scripted

import (
	"encoding/json"
	"strings"
)

type object = map[string]any

func line(value object) string {
	encoded, _ := json.Marshal(value) // A script's values always encode.
	return string(encoded) + "\n"
}

func event(value object) string { return "data: " + line(value) + "\n" }

func (r Reply) words() []string { return strings.SplitAfter(r.Text, " ") }

func (r Reply) stop(whole, cut, calls string) string {
	switch {
	case r.CutOff:
		return cut
	case len(r.Calls) > 0:
		return calls
	}
	return whole
}

// counted adds the counts to an object, unless the script leaves them out.
func (r Reply) counted(into, counts object) object {
	for key, value := range counts {
		if !r.NoUsage {
			into[key] = value
		}
	}
	return into
}

func openAI(r Reply, stream bool) (pieces []string) {
	usage := object{"usage": object{"prompt_tokens": r.Usage.Input, "completion_tokens": r.Usage.Output}}
	stop := r.stop("stop", "length", "tool_calls")
	if !stream {
		var calls []object
		for _, call := range r.Calls {
			calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(call.Arguments)}})
		}
		message := object{"role": "assistant", "content": r.Text, "tool_calls": calls}
		return []string{line(r.counted(object{"choices": []object{{"message": message, "finish_reason": stop}}}, usage))}
	}
	delta := func(delta object, stop any) {
		pieces = append(pieces, event(object{"choices": []object{{"delta": delta, "finish_reason": stop}}}))
	}
	for _, word := range r.words() {
		delta(object{"content": word}, nil)
	}
	for i, call := range r.Calls {
		half := len(call.Arguments) / 2
		delta(object{"tool_calls": []object{{"index": i, "id": call.ID, "function": object{"name": call.Name, "arguments": string(call.Arguments[:half])}}}}, nil)
		delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": string(call.Arguments[half:])}}}}, nil)
	}
	delta(object{}, stop)
	return append(pieces, event(r.counted(object{"choices": []object{}}, usage)), "data: [DONE]\n\n")
}

func ollama(r Reply, stream bool) (pieces []string) {
	var calls []object
	for _, call := range r.Calls {
		calls = append(calls, object{"id": call.ID, "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	last := object{"role": "assistant", "content": r.Text, "tool_calls": calls}
	if stream {
		last["content"] = ""
		for _, word := range r.words() {
			pieces = append(pieces, line(object{"message": object{"content": word}, "done": false}))
		}
	}
	end := object{"message": last, "done": true, "done_reason": r.stop("stop", "length", "stop")}
	return append(pieces, line(r.counted(end, object{"prompt_eval_count": r.Usage.Input, "eval_count": r.Usage.Output})))
}

func anthropic(r Reply, stream bool) (pieces []string) {
	stop := r.stop("end_turn", "max_tokens", "tool_use")
	if !stream {
		content := []object{{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": r.Text}}
		for _, call := range r.Calls {
			content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments})
		}
		return []string{line(r.counted(object{"type": "message", "content": content, "stop_reason": stop}, object{"usage": r.Usage}))}
	}
	add := func(kind string, value object) {
		value["type"] = kind
		pieces = append(pieces, "event: "+kind+"\n"+event(value))
	}
	add("message_start", object{"message": r.counted(object{}, object{"usage": object{"input_tokens": r.Usage.Input, "output_tokens": 1}})})
	add("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
	for _, word := range r.words() {
		add("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": word}})
	}
	for i, call := range r.Calls {
		add("content_block_start", object{"index": i + 1, "content_block": object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}})
		add("content_block_delta", object{"index": i + 1, "delta": object{"type": "input_json_delta", "partial_json": string(call.Arguments)}})
	}
	add("message_delta", r.counted(object{"delta": object{"stop_reason": stop}}, object{"usage": r.Usage}))
	add("message_stop", object{})
	return pieces
}
