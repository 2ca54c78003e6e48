package plugins

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/workers/plugins/bundle"
	"github.com/galley/galley/workers/plugins/fetch"
)

// downloadWithin bounds all the requests of one install.
const downloadWithin = 2 * time.Minute

// obtain returns the bundle at a source. Whatever goes wrong is the source's
// fault, and not worth a retry.
func (s *Service) obtain(ctx context.Context, source plugin.Source) (packed []byte, err error) {
	if source.URL != "" {
		packed, err = s.download(ctx, source.URL)
	} else {
		packed, err = s.readPath(source.Path)
	}
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.Forbidden) {
		err = fault.New(fault.Validation, "the plugin cannot be read: %v", err)
	}
	return packed, err
}

// readPath reads a folder, a manifest's folder or a bundle. No link leads out
// of the root. A relative path starts at the first root.
func (s *Service) readPath(name string) ([]byte, error) {
	for _, root := range s.config.Roots {
		root, err := filepath.Abs(root)
		if err != nil {
			return nil, err
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(root, name)
		}
		if inside, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(inside) {
			return readBelow(root, filepath.ToSlash(inside))
		}
	}
	return nil, fault.New(fault.Forbidden, "the path %.200q is not below a folder in GALLEY_PLUGIN_ROOTS", name)
}

func readBelow(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if path.Base(name) == bundle.ManifestFile {
		name = path.Dir(name)
	}
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular() && info.Size() <= bundle.MaxBytes:
		return root.ReadFile(name)
	case !info.IsDir():
		return nil, fmt.Errorf("%s is neither a folder nor a ZIP of at most %d MiB", name, bundle.MaxBytes>>20)
	}
	inner, err := fs.Sub(root.FS(), name)
	if err != nil {
		return nil, err
	}
	files, err := bundle.ReadFolder(inner)
	if err != nil {
		return nil, err
	}
	return files.Zip()
}

// download fetches a bundle, or a manifest and the files beside it that it names.
func (s *Service) download(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadWithin)
	defer cancel()
	room := int64(bundle.MaxBytes)
	get := func(address string) (fetch.Response, error) {
		response, err := fetch.Guard{AllowPrivate: s.config.AllowPrivate}.Do(ctx, fetch.Request{URL: address}, room)
		if room -= int64(len(response.Body)); err == nil && response.Status != http.StatusOK {
			err = fmt.Errorf("%s was answered with HTTP %d", path.Base(response.URL.Path), response.Status)
		}
		return response, err
	}
	first, err := get(address)
	if err != nil || bytes.HasPrefix(first.Body, []byte("PK")) {
		return first.Body, err
	}
	files := bundle.Files{bundle.ManifestFile: first.Body}
	manifest, _, err := files.Manifest()
	if err != nil {
		return nil, err
	} else if len(manifest.Files) > bundle.MaxListedFiles {
		return nil, fmt.Errorf("the manifest lists over %d files; install it from its ZIP", bundle.MaxListedFiles)
	}
	for _, name := range append(manifest.Files, manifest.EntryFile()) {
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("the file %.80q is not inside the plugin's folder", name)
		}
		response, err := get(first.URL.ResolveReference(&url.URL{Path: name}).String())
		if err != nil {
			return nil, err
		}
		files[name] = response.Body
	}
	return files.Zip()
}
