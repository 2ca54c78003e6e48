package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/queue/tasks"
)

// savedArtifact is a file of an export, on this machine.
type savedArtifact struct {
	tasks.Artifact
	Path string `json:"path"`
	URL  string `json:"url,omitempty"`
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// isWithin reports whether path, which need not exist, is a folder or lies below it.
func isWithin(path, folder string) bool {
	outer, err := os.Stat(folder)
	if err != nil || !outer.IsDir() {
		return false
	}
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(outer, info) {
			return true
		}
	}
	return false
}

// saveArtifacts downloads files into a folder, checks them, and lists them in
// checksums.txt. It will not write over the manuscript that they came from.
func (c *call) saveArtifacts(from subject, artifacts []tasks.Artifact, dir string) ([]savedArtifact, error) {
	source, _ := os.Stat(from.path)
	files := make([]savedArtifact, len(artifacts))
	for i, artifact := range artifacts {
		files[i] = savedArtifact{Artifact: artifact, Path: filepath.Join(dir, artifact.Name)}
		if from.path == "" {
			files[i].URL = artifact.URL
		}
		if !filepath.IsLocal(artifact.Name) || filepath.Base(artifact.Name) != artifact.Name {
			return nil, fmt.Errorf("the server named a file %q", artifact.Name)
		}
		if existing, err := os.Stat(files[i].Path); err == nil && os.SameFile(source, existing) {
			return nil, fault.New(fault.Validation, "%s is the manuscript itself; choose another --out", files[i].Path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fault.New(fault.Validation, "--out: %w", err)
	}
	var checksums []byte
	for i, artifact := range artifacts {
		data, err := c.download(from.server, artifact)
		if err != nil {
			return nil, err
		}
		if err := writeWhole(files[i].Path, data); err != nil {
			return nil, err
		}
		checksums = fmt.Appendf(checksums, "%s  %s\n", artifact.SHA256, artifact.Name)
	}
	return files, writeWhole(filepath.Join(dir, "checksums.txt"), checksums)
}

func (c *call) download(server *client.Client, artifact tasks.Artifact) ([]byte, error) {
	response, err := server.Open(c.ctx, client.Request{Method: http.MethodGet, Path: artifact.URL})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(artifact.Bytes)+1))
	if err != nil || digest(data) != artifact.SHA256 {
		return nil, fault.New(fault.Unavailable, "%s did not arrive whole; try again", artifact.Name)
	}
	return data, nil
}

// writeWhole leaves either the new file or the old one, never a part of one.
func writeWhole(path string, data []byte) error {
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	err := os.WriteFile(partial, data, 0o666)
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // It may never have been made.
	}
	return err
}
