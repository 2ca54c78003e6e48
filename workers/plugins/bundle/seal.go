package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Seal brings the manifest's checksum and list of files up to date. If that
// changes it, its signatures are dropped, since they no longer hold.
func (f Files) Seal() error {
	manifest, _, err := f.Manifest()
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return name == ManifestFile || name == manifest.EntryFile() })
	if manifest.Checksum == f.Checksum() && (slices.Equal(others, manifest.Files) || len(manifest.Signatures) > 0) {
		return nil
	}
	var files any
	// A very long list would crowd the manifest. Such a plugin installs from its ZIP.
	if len(others) > 0 && len(others) <= MaxListedFiles {
		files = others
	}
	return f.amend(field{"files", files}, field{"checksum", f.Checksum()}, field{"signatures", nil})
}

// MaxListedFiles bounds what an install from a manifest's URL fetches.
const MaxListedFiles = 100

// Sign adds the armoured, detached signature that sign makes of the manifest.
func (f Files) Sign(sign func(message []byte) (string, error)) error {
	manifest, signed, err := f.Manifest()
	if err != nil {
		return err
	}
	signature, err := sign(signed)
	if err != nil {
		return err
	}
	return f.amend(field{"signatures", append(manifest.Signatures, signature)})
}

// Unsign drops the manifest's signatures.
func (f Files) Unsign() error { return f.amend(field{"signatures", nil}) }

type field struct {
	key   string
	value any
}

// amend moves fields to the end of a valid manifest, or drops those that are nil.
// The author's other fields keep their order and their layout.
func (f Files) amend(changes ...field) error {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(f[ManifestFile], []byte("\ufeff"))))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	var lines [][]byte
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if !slices.ContainsFunc(changes, func(change field) bool { return change.key == key }) {
			lines = append(lines, fmt.Appendf(nil, "  %s: %s", canonical(nil, key), value))
		}
	}
	for _, change := range changes {
		if change.value != nil {
			value, _ := json.Marshal(change.value) // It is made of strings.
			lines = append(lines, fmt.Appendf(nil, "  %q: %s", change.key, value))
		}
	}
	f[ManifestFile] = fmt.Appendf(nil, "{\n%s\n}\n", bytes.Join(lines, []byte(",\n")))
	return nil
}
