package backup

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/store"
)

// Archive is a backup whose manifest and list of files have been checked. Each
// file is checked as it is read, and Check reads them all.
type Archive struct {
	Manifest Manifest
	// Digest identifies the backup's content.
	Digest string
	// Keys lists its objects, lost ones too, in order.
	Keys []string

	entries map[string]*zip.File
	listed  map[string]File
	lost    map[string]bool
	checked bool
}

func invalid(format string, args ...any) error {
	return fault.New(fault.Validation, "the backup "+format, args...)
}

// unreadable keeps a failure of the store apart from a fault of the backup.
func unreadable(err error, format string, args ...any) error {
	if fault.Is(err, fault.Unavailable) {
		return err
	}
	return invalid(format+": %w", append(args, err)...)
}

// Open reads a backup's directory and manifest. What is wrong with the backup
// itself is a Validation error.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	reader, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, unreadable(err, "is cut short, or is not a ZIP")
	}
	a := &Archive{entries: map[string]*zip.File{}, listed: map[string]File{}, lost: map[string]bool{}}
	for _, entry := range reader.File {
		name, isFolder := strings.CutSuffix(entry.Name, "/")
		switch {
		case !staysInside(name) || entry.Mode()&fs.ModeSymlink != 0:
			return nil, invalid("holds a path that escapes it: %.200q", entry.Name)
		case a.entries[name] != nil:
			return nil, invalid("has been altered: it holds %.200q twice", name)
		case !isFolder:
			a.entries[name] = entry
		}
	}
	if err := a.readManifest(); err != nil {
		return nil, err
	}
	if err := a.compareLists(); err != nil {
		return nil, err
	}
	return a, a.checkKeys()
}

func staysInside(path string) bool {
	return fs.ValidPath(path) && !strings.ContainsAny(path, "\\:\x00")
}

func (a *Archive) readManifest() error {
	if a.entries[manifestPath] == nil {
		return fault.New(fault.Validation, "this ZIP is not a Galley backup: it has no %s", manifestPath)
	}
	manifest, err := a.inflate(manifestPath, maxManifestBytes)
	if err != nil {
		return err
	}
	malformed := json.Unmarshal(manifest, &a.Manifest) // A newer format may not fit, and is named first.
	if m := a.Manifest; m.Format > FormatVersion || m.StoreFormat > store.FormatVersion {
		return invalid("is from a newer version: it is in format %d.%d, and this Galley reads up to %d.%d; upgrade Galley",
			m.Format, m.StoreFormat, FormatVersion, store.FormatVersion)
	}
	if malformed != nil || a.Manifest.Format < 1 || a.Manifest.StoreFormat < 1 {
		return fault.New(fault.Validation, "this ZIP is not a Galley backup: its %s is not a backup's", manifestPath)
	}
	sum, err := a.inflate(manifestSumPath, 1024)
	if err != nil {
		return err
	}
	if string(sum) != manifestSum(manifest) {
		return invalid("has been altered: %s does not match its checksum", manifestPath)
	}
	a.Digest = sumOf(manifest)
	return nil
}

func (a *Archive) compareLists() error {
	for _, file := range a.Manifest.Files {
		if a.entries[file.Path] == nil {
			return invalid("has been altered: %.200q is missing", file.Path)
		}
		a.listed[file.Path] = file
		if key, isObject := strings.CutPrefix(file.Path, objectsPath); isObject {
			a.Keys = append(a.Keys, key)
		}
	}
	for path := range a.entries {
		if _, listed := a.listed[path]; !listed && path != manifestPath && path != manifestSumPath {
			return invalid("has been altered: its manifest does not list %.200q", path)
		}
	}
	for _, key := range a.Manifest.Lost {
		a.lost[key] = true
		a.Keys = append(a.Keys, key)
	}
	slices.Sort(a.Keys)
	a.Keys = slices.Compact(a.Keys)
	return nil
}

// Lost reports whether an object was damaged before the backup.
func (a *Archive) Lost(key string) bool { return a.lost[key] }

// Object returns a stored object's body. It is store.ErrNotFound if the backup
// lacks it, and store.ErrDamaged if it was lost before the backup.
func (a *Archive) Object(key string) ([]byte, error) {
	file, listed := a.listed[objectsPath+key]
	switch {
	case listed:
		return a.read(file)
	case a.lost[key]:
		return nil, store.ErrDamaged
	}
	return nil, store.ErrNotFound
}

func (a *Archive) read(file File) ([]byte, error) {
	content, err := a.inflate(file.Path, maxFileBytes)
	if err == nil && (int64(len(content)) != file.Bytes || sumOf(content) != file.SHA256) {
		err = invalid("has been altered: %.200q does not match its checksum", file.Path)
	}
	return content, err
}

func (a *Archive) inflate(path string, limit uint64) ([]byte, error) {
	entry := a.entries[path]
	if entry == nil {
		return nil, invalid("has been altered: %s is missing", path)
	}
	if entry.UncompressedSize64 > limit { // The ZIP reader refuses more than is declared.
		return nil, invalid("holds %.200q, which is over the limit of %d bytes", path, limit)
	}
	content := bytes.NewBuffer(make([]byte, 0, min(entry.UncompressedSize64, 1<<20)+bytes.MinRead))
	file, err := entry.Open()
	if err == nil {
		defer file.Close()
		_, err = content.ReadFrom(file)
	}
	if err != nil {
		return nil, unreadable(err, "is damaged at %.200q", path)
	}
	return content.Bytes(), nil
}
