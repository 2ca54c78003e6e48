package bundle

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// GPG returns a function for Sign that has the author's gpg use a key. Galley
// never sees the secret.
func GPG(ctx context.Context, key string, options ...string) func([]byte) (string, error) {
	return func(message []byte) (string, error) {
		var said strings.Builder
		cmd := exec.CommandContext(ctx, "gpg", append(options, "--armor", "--detach-sign", "--local-user", key, "--output", "-")...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(message), &said
		signature, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("sign with gpg: %w\n%s", err, strings.TrimSpace(said.String()))
		}
		return string(signature), nil
	}
}
