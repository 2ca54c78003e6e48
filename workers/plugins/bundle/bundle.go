// Package bundle reads, checks and writes the form in which a plugin travels: a
// ZIP of plugin.json and its code, tied together by a checksum and vouched for
// by OpenPGP signatures. Open is the engine that does so for a worker.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/plugin"
)

// ManifestFile is the manifest's name in a bundle.
const ManifestFile = "plugin.json"

// The bounds on a bundle.
const (
	MaxBytes         = plugin.MaxBundleBytes // packed, and again unpacked; its wheels may unpack to as much more
	MaxFiles         = 5000
	MaxManifestBytes = 64 << 10
)

// Files maps slash-separated paths to their content.
type Files map[string][]byte

// Checksum is the SHA-256 of the sha256sum listing of every file but the manifest.
func (f Files) Checksum() string {
	listing := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if name != ManifestFile {
			fmt.Fprintf(listing, "%x  %s\n", sha256.Sum256(f[name]), name)
		}
	}
	return "sha256:" + hex.EncodeToString(listing.Sum(nil))
}

// Manifest parses and validates plugin.json. It also returns the bytes that a
// signature covers, from which all but the signatures were read.
func (f Files) Manifest() (manifest plugin.Manifest, signed []byte, err error) {
	fields, err := f.fields()
	if err != nil {
		return manifest, nil, err
	}
	signatures := canonical(nil, map[string]any{"signatures": fields["signatures"]})
	delete(fields, "signatures")
	signed = canonical(nil, fields)
	if err := errors.Join(json.Unmarshal(signed, &manifest), json.Unmarshal(signatures, &manifest)); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be that %s", mismatch.Field, mismatch.Value)
		}
		return manifest, nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	manifest = manifest.WithDefaults()
	if err := manifest.Validate(); err != nil {
		return manifest, nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	return manifest, signed, nil
}

func (f Files) fields() (fields map[string]any, err error) {
	text, ok := f[ManifestFile]
	if !ok {
		return nil, fmt.Errorf("there is no %s at the top of the plugin", ManifestFile)
	} else if len(text) > MaxManifestBytes {
		return nil, fmt.Errorf("%s is over %d bytes", ManifestFile, MaxManifestBytes)
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	err = json.Unmarshal(text, &fields)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s, line %d: %w", ManifestFile, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if err != nil || fields == nil {
		return nil, fmt.Errorf("%s must be a JSON object", ManifestFile)
	}
	return fields, nil
}

// Input is a bundle and the operator's trust.
type Input struct {
	Zip     []byte `json:"zip"`
	Keyring []byte `json:"keyring"` // Without one, signatures are not looked at.
}

// Contents is a bundle that has passed its checks.
type Contents struct {
	Manifest json.RawMessage `json:"manifest"` // a plugin.Manifest, as JSON to keep its settings' types
	Digest   string          `json:"digest"`
	Signer   string          `json:"signer"`
	Code     Files           `json:"code"`
	Packages Files           `json:"packages"` // its wheels, unpacked
}

// Open unpacks a bundle, and checks its manifest, checksum, signatures and wheels.
func Open(in Input) (contents Contents, err error) {
	files, err := Unzip(in.Zip)
	if err != nil {
		return contents, err
	}
	manifest, signed, err := files.Manifest()
	if err != nil {
		return contents, err
	}
	switch actual := files.Checksum(); {
	case files[manifest.EntryFile()] == nil:
		return contents, fmt.Errorf("the entrypoint %s is not among the plugin's files", manifest.EntryFile())
	case manifest.Checksum == "":
		return contents, fmt.Errorf("%s has no checksum; galley plugin pack writes it", ManifestFile)
	case !strings.EqualFold(manifest.Checksum, actual):
		return contents, fmt.Errorf("the checksum does not match: the manifest has %.80s and the files give %s, so the code has changed since it was packed", manifest.Checksum, actual)
	}
	if len(in.Keyring) > 0 && len(manifest.Signatures) > 0 {
		if contents.Signer, err = verify(in.Keyring, signed, manifest.Signatures); err != nil {
			return contents, err
		}
	}
	if contents.Packages, err = files.wheels(); err != nil {
		return contents, err
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return isWheel(name) })
	manifest.Signatures = nil
	contents.Code, contents.Digest = files, fmt.Sprintf("%x", sha256.Sum256(signed))
	contents.Manifest, err = json.Marshal(manifest)
	return contents, err
}
