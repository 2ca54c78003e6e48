package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
)

// litter reports whether a path is in what tools leave beside a plugin. It is
// never packed, checksummed or installed.
func litter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case ".git", ".hg", ".env", ".venv", "__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".DS_Store", "__MACOSX":
			return true
		}
	}
	return false
}

// collector gathers files within the bounds of a bundle.
type collector struct {
	files Files
	bytes int64
}

func (c *collector) add(name string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	switch _, twice := c.files[name]; {
	case !fs.ValidPath(name) || name == "." || len(name) > 240 || strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }):
		return fmt.Errorf("the path %.80q is not a plain one inside the plugin", name)
	case litter(name):
		return nil
	case !mode.IsRegular():
		return fmt.Errorf("%s is a link or a special file, which a plugin cannot hold", name)
	case twice:
		return fmt.Errorf("%s is in the plugin twice", name)
	case len(c.files) == MaxFiles:
		return fmt.Errorf("the plugin has over %d files", MaxFiles)
	}
	file, err := open()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes-c.bytes+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if c.bytes += int64(len(content)); c.bytes > MaxBytes {
		return fmt.Errorf("the plugin's files come to over %d MiB", MaxBytes>>20)
	}
	c.files[name] = content
	return nil
}

func (c *collector) addZip(data []byte, rename func(string) string) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("it is not a whole ZIP file: %w", err)
	}
	for _, file := range archive.File {
		if file.Mode().IsDir() {
			continue
		}
		if err := c.add(rename(file.Name), file.Mode(), file.Open); err != nil {
			return err
		}
	}
	for name := range c.files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if c.files[folder] != nil {
				return fmt.Errorf("%s is both a file and a folder", folder)
			}
		}
	}
	return nil
}

// ReadFolder reads a plugin from its folder.
func ReadFolder(folder fs.FS) (Files, error) {
	if _, err := fs.Stat(folder, ManifestFile); err != nil {
		return nil, fmt.Errorf("there is no %s in that folder", ManifestFile)
	}
	c := collector{files: Files{}}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && litter(name):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		return c.add(name, entry.Type(), func() (io.ReadCloser, error) { return folder.Open(name) })
	})
	return c.files, err
}

// Unzip reads a plugin from a ZIP of its files, or of its folder.
func Unzip(data []byte) (Files, error) {
	c := collector{files: Files{}}
	if err := c.addZip(data, func(name string) string { return strings.TrimPrefix(name, "./") }); err != nil {
		return nil, fmt.Errorf("the bundle cannot be read: %w", err)
	}
	inner, top := Files{}, ""
	for name, content := range c.files {
		folder, rest, nested := strings.Cut(name, "/")
		if !nested || top != "" && folder != top {
			return c.files, nil
		}
		inner[rest], top = content, folder
	}
	return inner, nil
}

// Zip packs the files. The same files give the same bytes.
func (f Files) Zip() ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(f[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

func isWheel(name string) bool { return path.Dir(name) == "wheels" && path.Ext(name) == ".whl" }

// wheels unpacks those in the folder wheels, as an installer would lay them out
// in site-packages.
func (f Files) wheels() (Files, error) {
	c := collector{files: Files{}}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !isWheel(name) {
			continue
		} else if !strings.HasSuffix(name, "-none-any.whl") {
			return nil, fmt.Errorf("%s is not a pure-Python wheel, whose name ends in -none-any.whl", name)
		}
		if err := c.addZip(f[name], func(inner string) string {
			if _, rest, ok := strings.Cut(inner, ".data/purelib/"); ok {
				return rest
			}
			return inner
		}); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return c.files, nil
}
