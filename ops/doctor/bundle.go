package doctor

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"runtime"
	"time"

	"github.com/galley/galley/gateway"
	"github.com/galley/galley/ops/config"
	"github.com/galley/galley/ops/stack"
)

// Bundle is a ZIP that can be sent to whoever helps. It holds the checks, the
// settings without secrets, and the counts of the server's status if there is
// one: no text, title or project id.
func Bundle(c *config.Config, checks []Check, status *gateway.Status) ([]byte, error) {
	files := map[string]any{
		"checks.json":   checks,
		"settings.json": c.Shown(),
		"system.json": map[string]any{
			"version": stack.Version(), "go": runtime.Version(), "os": runtime.GOOS, "arch": runtime.GOARCH, "cores": runtime.NumCPU(), "at": time.Now().UTC(),
		},
	}
	if status != nil {
		files["status.json"] = map[string]any{"version": status.Version, "workers": status.Workers, "queues": status.Queues, "tasks": status.Tasks, "models": status.Models}
	}
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	for name, value := range files {
		content, encodeErr := json.MarshalIndent(value, "", "  ")
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = file.Write(content)
		}
		if err = errors.Join(encodeErr, err); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return bundle.Bytes(), err
}
