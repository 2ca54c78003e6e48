package python

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/galley/galley/sandbox"
)

// What a process can be asked to do.
const (
	methodCall    = "call"
	methodInspect = "inspect"
	methodCompile = "compile"
)

// serverError is JSON-RPC's code for an error that the application defines.
const serverError = -32000

var errHungUp = errors.New("the plugin's socket closed")

func errProtocol() error { return &ExitError{"broke the protocol on its socket"} }

// message is a line from the plugin: a request, or the answer to the call.
type message struct {
	ID     int64           `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Data *Exception `json:"data"`
	} `json:"error"`
}

// converse sends the call, and answers the plugin's requests until it returns.
func (p *process) converse(method string, call Call, confined bool, answer func(message) (any, error)) (json.RawMessage, error) {
	outgoing := map[string]any{"id": 0, "method": method, "params": map[string]any{
		"prefix": call.Env.root, "code": call.Env.code(), "packages": call.Env.packages(),
		"entrypoint": call.Entrypoint, "function": call.Function, "context": call.Context,
		"arguments": append([]any{}, call.Arguments...), "confined": confined,
	}}
	for allowance := p.server.limits.Output; ; {
		if err := p.send(outgoing); err != nil {
			return nil, err
		}
		incoming, err := p.receive(&allowance)
		switch {
		case err != nil:
			return nil, err
		case incoming.Error != nil && incoming.Error.Data != nil:
			raised := incoming.Error.Data
			raised.Traceback = strings.ToValidUTF8(raised.Traceback[max(0, len(raised.Traceback)-keptPrinted):], "")
			return nil, raised
		case incoming.Result != nil:
			return incoming.Result, nil
		case incoming.Method == "":
			return nil, errProtocol()
		}
		outgoing = map[string]any{"id": incoming.ID}
		result, err := answer(incoming)
		if err == nil {
			outgoing["result"] = result
			continue
		}
		refusal, ok := errors.AsType[*Refusal](err)
		if !ok {
			refusal = &Refusal{Code: "INTERNAL"}
		}
		outgoing["error"] = map[string]any{"code": serverError, "message": err.Error(), "data": refusal}
	}
}

func (p *process) send(outgoing map[string]any) error {
	outgoing["jsonrpc"] = "2.0"
	line, err := json.Marshal(outgoing)
	if err != nil {
		return fmt.Errorf("encode a message to the plugin: %w", err)
	}
	if _, err := p.conn.Write(append(line, '\n')); err != nil {
		return errHungUp
	}
	return nil
}

// receive reads one message, and takes its length from the allowance.
func (p *process) receive(allowance *int64) (incoming message, err error) {
	var line []byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var chunk []byte
		chunk, err = p.reader.ReadSlice('\n')
		if *allowance -= int64(len(chunk)); *allowance < 0 {
			return incoming, exceeded(sandbox.LimitOutput, sandbox.Size(p.server.limits.Output))
		}
		line = append(line, chunk...)
	}
	if err != nil {
		return incoming, errHungUp
	}
	if json.Unmarshal(line, &incoming) != nil {
		return incoming, errProtocol()
	}
	return incoming, nil
}
